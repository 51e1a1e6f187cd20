/** Light jobs whose answer a component shows. */
import { useEffect, useState } from 'react';
import { create } from 'zustand';
import type { JobInput, JobName, JobResult } from '../../engine/api/index.ts';
import { call, errorText, onRevival } from './call.ts';

const useVersions = create<Partial<Record<JobName | 'engine', number>>>(() => ({}));

/** Makes every `useQuery` of this job ask again, or with "engine", those of every job. */
export function refresh(name: JobName | 'engine'): void {
  useVersions.setState((versions) => ({ [name]: (versions[name] ?? 0) + 1 }));
}

onRevival(() => refresh('engine'));

/** For state outside any component: calls `listener` whenever a query of this job would ask again. */
export function onRefresh(name: JobName, listener: () => void): void {
  useVersions.subscribe((now, before) => {
    if (now[name] !== before[name] || now.engine !== before.engine) listener();
  });
}

/**
 * Runs a job whenever its input changes in value. With no input it runs nothing. While a new input
 * is loading, `data` is still the answer to the input before.
 */
export function useQuery<Name extends JobName>(
  name: Name,
  input: JobInput<Name> | undefined,
): { data: JobResult<Name> | undefined; error: string | undefined; loading: boolean } {
  const version = useVersions((versions) => `${versions.engine} ${versions[name]}`);
  const json = input === undefined ? undefined : JSON.stringify(input);
  const [answer, setAnswer] = useState<{ to?: string; data?: JobResult<Name>; error?: string }>({});
  useEffect(() => {
    if (json === undefined) return;
    const controller = new AbortController();
    const { signal } = controller;
    call(name, JSON.parse(json) as JobInput<Name>, { signal }).then(
      (data) => signal.aborted || setAnswer({ to: json, data }),
      (error: unknown) => signal.aborted || setAnswer({ to: json, error: errorText(error) }),
    );
    return () => controller.abort();
  }, [name, json, version]);
  if (json === undefined) return { data: undefined, error: undefined, loading: false };
  const loading = answer.to !== json;
  return { data: answer.data, error: loading ? undefined : answer.error, loading };
}
