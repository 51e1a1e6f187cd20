import {
  ChartColumn,
  FolderGit2,
  GitCompareArrows,
  Hash,
  History,
  type LucideIcon,
  SlidersHorizontal,
} from 'lucide-react';
import type { ComponentType } from 'react';
import type { ViewId } from '../../engine/api/desktop.ts';
import { BenchmarkView } from '../benchmark/index.tsx';
import { CollisionsView } from '../collisions/index.tsx';
import { DigestsView } from '../digests/index.tsx';
import { RepositoryView } from '../repository/index.tsx';
import { RunsView } from '../runs/index.tsx';
import { TuneView } from '../tune/index.tsx';

export const VIEWS: Record<ViewId, { icon: LucideIcon; Content: ComponentType }> = {
  tune: { icon: SlidersHorizontal, Content: TuneView },
  benchmark: { icon: ChartColumn, Content: BenchmarkView },
  repository: { icon: FolderGit2, Content: RepositoryView },
  collisions: { icon: GitCompareArrows, Content: CollisionsView },
  runs: { icon: History, Content: RunsView },
  digests: { icon: Hash, Content: DigestsView },
};
