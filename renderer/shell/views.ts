import * as icons from 'lucide-react';
import { BenchmarkView } from '../benchmark/index.tsx';
import { CollisionsView } from '../collisions/index.tsx';
import { DigestsView } from '../digests/index.tsx';
import { RepositoryView } from '../repository/index.tsx';
import { RunsView } from '../runs/index.tsx';
import { TuneView } from '../tune/index.tsx';

export const VIEWS = {
  tune: { icon: icons.SlidersHorizontal, Content: TuneView },
  benchmark: { icon: icons.ChartColumn, Content: BenchmarkView },
  repository: { icon: icons.FolderGit2, Content: RepositoryView },
  collisions: { icon: icons.GitCompareArrows, Content: CollisionsView },
  runs: { icon: icons.History, Content: RunsView },
  digests: { icon: icons.Hash, Content: DigestsView },
};
