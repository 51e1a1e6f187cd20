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

export const VIEWS: Record<ViewId, { title: string; icon: LucideIcon; Content: ComponentType }> = {
  tune: { title: 'Tune', icon: SlidersHorizontal, Content: TuneView },
  benchmark: { title: 'Benchmark', icon: ChartColumn, Content: BenchmarkView },
  repository: { title: 'Repository', icon: FolderGit2, Content: RepositoryView },
  collisions: { title: 'Collisions', icon: GitCompareArrows, Content: CollisionsView },
  runs: { title: 'Runs', icon: History, Content: RunsView },
  digests: { title: 'Digests', icon: Hash, Content: DigestsView },
};
