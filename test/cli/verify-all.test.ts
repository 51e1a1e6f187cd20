/** `verify --all` as cron and Prometheus see it. */
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { git, lazily, makeRepository, testWithGit } from '../engine/repository/git.ts';
import { ROOT, scratch, sha1scope, testWith, write } from '../tools.ts';

const original = lazily(() => makeRepository({ commits: 2 }));

function server(...forks) {
  const top = scratch();
  git(top, 'clone', '--bare', '--no-local', original(), 'pool.git');
  for (const name of forks) git(top, 'clone', '--bare', '--shared', 'pool.git', name);
  return top;
}

testWithGit('a line for each repository, and with --quiet none on a good night', () => {
  const top = server('fork.git');
  const paths = ['pool.git', 'fork.git'].map((name) => join(top, name));
  for (const args of [['--all', top], paths]) {
    const { status, stdout } = sha1scope(['verify', '--threads=1', ...args]);
    expect(status).toBe(0);
    expect(stdout.replaceAll(/ \(.*\)/g, '').split('\n')).toEqual([
      ...paths.map((path) => `verified   ${path}`),
      'verified: 2 repositories: 2 verified.',
      '',
    ]);
    expect(sha1scope(['verify', '--quiet', ...args])).toMatchObject({
      status: 0,
      stdout: '',
      stderr: '',
    });
  }
  expect(sha1scope(['verify', '--quiet', paths[0]])).toMatchObject({ status: 0, stdout: '' });
});

testWithGit('--exclude may be repeated', () => {
  const top = server('one.git', 'two.git');
  const { stdout } = sha1scope(['verify', '--all', top, '--exclude', 'one.git', '--exclude', 't*']);
  expect(stdout).toMatch(/^verified .*pool.git .*\nverified: 1 repository/);
});

testWithGit('shared damage is printed once, and --json is one document', () => {
  const top = server('one.git', 'two.git');
  git(top, 'init', '--bare', 'sound.git');
  rmSync(join(top, 'pool.git/objects/pack'), { recursive: true });
  const { status, stdout } = sha1scope(['verify', '--all', top, '--quiet']);
  expect(status).toBe(1);
  expect(stdout).toContain('affects 3 repositories');
  expect(stdout).not.toContain('sound.git');
  expect(stdout.split(git(original(), 'rev-parse', 'main'))).toHaveLength(2);
  expect(stdout.match(/^remedy: /gm)).toHaveLength(1);
  const json = sha1scope(['verify', '--all', top, '--json']);
  expect([json.status, JSON.parse(json.stdout)]).toMatchObject([
    1,
    {
      verdict: 'corrupt',
      summary: '4 repositories: 3 corrupt, 1 verified.',
      repositories: { length: 4 },
    },
  ]);
});

testWith('git', 'promtool')(
  'promtool accepts the metrics, and the documented rule fires on them',
  () => {
    const odd = 'a"b\\c\nd{e} 1.git';
    const [top, out] = [server(odd, 'sound.git'), scratch()];
    rmSync(join(top, odd, 'HEAD'));
    expect(sha1scope(['verify', '--all', top, '--metrics', join(out, 'git.prom')]).status).toBe(1);
    expect(readdirSync(out)).toEqual(['git.prom']);
    const metrics = readFileSync(join(out, 'git.prom'), 'utf8');
    execFileSync('promtool', ['check', 'metrics'], { input: metrics });

    const page = readFileSync(join(ROOT, 'docs/verifying.md'), 'utf8');
    write(join(out, 'rules.yml'), /```yaml\n([^`]+)/.exec(page)[1]);
    const series = Array.from(metrics.matchAll(/^(sha1scope.*) (\S+)$/gm), ([, name, value]) => ({
      series: name,
      values: value,
    }));
    const repository = join(top, odd);
    const alert = {
      exp_labels: { repository, verdict: 'corrupt' },
      exp_annotations: { summary: `${repository} on  is corrupt` },
    };
    const checks = [
      { eval_time: '1m', alertname: 'RepositoryNotVerified', exp_alerts: [alert] },
      { eval_time: '1m', alertname: 'RepositoriesNotChecked', exp_alerts: [] },
    ];
    const tests = [{ interval: '1m', input_series: series, alert_rule_test: checks }];
    write(join(out, 'test.yml'), JSON.stringify({ rule_files: ['rules.yml'], tests }));
    const { status, stdout, stderr } = spawnSync('promtool', ['test', 'rules', 'test.yml'], {
      cwd: out,
      encoding: 'utf8',
    });
    expect(status, `${stdout}${stderr}`).toBe(0);
  },
);

testWithGit('a file that cannot be written is refused before the work', () => {
  for (const args of [
    ['--all'],
    [original(), '--exclude', 'x'],
    [original(), '--metrics', join(scratch(), 'no/such.prom')],
  ]) {
    const { status, stdout, stderr } = sha1scope(['verify', ...args]);
    expect([status, stdout, stderr]).toEqual([
      1,
      '',
      expect.stringMatching(/^sha1scope: .*(needs a folder|add --all|cannot write).*\n$/),
    ]);
  }
});
