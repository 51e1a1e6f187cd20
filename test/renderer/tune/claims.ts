// Every sentence that Tune and its report can say of a run, and what must be true for it to say that.
import {
  KERNEL_PAIRS,
  pairId,
  parseKernelId,
  predictFloor,
  predictShipped,
  shippedCurve,
} from '../../../solver/index.ts';

const number = (text) => Number(text.replaceAll(/[^\d.]/g, ''));
const pairOf = (kernel) => kernel.split('@')[0];
const fastest = (all) => all.toSorted((a, b) => b.mibPerSec - a.mibPerSec)[0];
const sum = (stages) => Object.values<number>(stages).reduce((a, b) => a + b);
const slower = (one, other) => one.interval[1] < other.interval[0];
const apart = (one, other) => slower(one, other) || slower(other, one);

/** Whether a figure is this value, to its last digit. One with a % is of a fraction. */
function is(text, value) {
  const digits = /\.(\d+)/.exec(text)?.[1].length ?? 0;
  return Math.abs(number(text) - value * (text.includes('%') ? 100 : 1)) <= 0.5001 / 10 ** digits;
}

/** One figure needs intervals that do not meet. Otherwise it is the whole range. */
function isRatio(text, one, other) {
  const [low, high] = text.split('–');
  if (!high) return apart(one, other) && is(low, one.mibPerSec / other.mibPerSec);
  const least = one.interval[0] / other.interval[1];
  return (
    is(low + high.replace(/[\d.]+/, ''), least) && is(high, one.interval[1] / other.interval[0])
  );
}

const memo = new Map();
const once = (key, find) => memo.get(key) ?? memo.set(key, find()).get(key);

/** `selected` is a kernel's id. `curveNames` are what the main chart calls its pair. */
export function claimsAbout(run, selected, curveNames) {
  const shipped = run.points.filter(({ plan }) => !plan);
  const byId = (id) => shipped.find(({ kernel }) => kernel === id);
  const [point, best] = [byId(selected), byId(run.recommended?.kernel)];
  const { isa, budget } = parseKernelId(selected);
  const curve = shipped.filter(({ kernel }) => pairOf(kernel) === pairOf(selected));
  // A pair's choice: the recommended kernel, or of those within 1.5% the nearest to its default.
  const choiceOf = (pair) => {
    const points = shipped.filter(({ kernel }) => pairOf(kernel) === pair);
    const usual = KERNEL_PAIRS.find((each) => pairId(each) === pair).defaultBudget;
    const ties = points.filter((each) => each.mibPerSec >= 0.985 * fastest(points).mibPerSec);
    ties.sort((a, b) => Math.abs(a.budget - usual) - Math.abs(b.budget - usual));
    return points.includes(best) ? best : ties[0];
  };
  const peak = choiceOf(pairOf(selected));
  const [first, last] = [curve[0], curve.at(-1)];
  const plateau = run.recommended?.plateau ?? [];
  const plan = run.points.find(({ plan }) => plan);
  const named = (name) =>
    ({ 'plain SHA-1': run.plain, 'Plain SHA-1': run.plain })[name] ??
    (/built-in build/.test(name) ? best.shipped : byId(name)) ??
    run.rivals.find((rival) => name.startsWith(rival.name));
  const basis = run.workload.kind === 'random' ? run.workload : undefined;
  const floor = once(`floor ${!basis}`, () => predictFloor(basis).tailEntry);
  const predicted = (at) => once(`${isa} ${at} ${!basis}`, () => predictShipped(isa, at, basis));
  const { stages, stageNoise, nextGroup } = point ?? {};
  const more = (stage, one, other) => {
    const gap = one.stages[stage] - other.stages[stage];
    return Math.abs(gap) > one.stageNoise + other.stageNoise ? gap : 0;
  };
  const isTime = (text, time, of = point) => {
    if (text === 'about nothing') return time <= of.stageNoise && time <= 0.02 * sum(of.stages);
    const [figure, noise] = text.split(' ± ');
    return is(figure, time) && (noise ? is(noise, of.stageNoise) : time > of.stageNoise);
  };
  const areClaims = (text) =>
    [...text.matchAll(/([\d.–]+(?:%| times)) as fast as ([^,]+)/g)].every(([, ratio, name]) =>
      isRatio(ratio, best, named(name)),
    );
  const inPlateau = (text) =>
    text.split('; ').flatMap((part) => {
      const pair = /^(\S+) at /.exec(part)?.[1] ?? pairOf(best.kernel);
      const ranges = part.replace(/^\S+ at /, '').match(/\d+(–\d+)?/g);
      return shipped.filter(
        ({ kernel, budget }) =>
          pairOf(kernel) === pair &&
          ranges.some((each) => +each.split('–')[0] <= budget && budget <= +each.split('–').at(-1)),
      );
    });
  const ofCurve = (holds) => (name) => curveNames.includes(name) && holds();
  const isRange = (text, { interval }) =>
    text.split(/–| to /).every((end, at) => is(end, interval[at]));

  const screen = {
    'Use (\\S+): (.* as fast as .*)': (id, claims) => id === best.kernel && areClaims(claims),
    '(\\S+) MiB/s with detection(.*)': (speed, claims) =>
      is(speed, best.mibPerSec) && areClaims(claims),
    'Tied, within (\\S+) of the fastest: (.*)': (gap, list) => {
      const worst = Math.min(...inPlateau(list).map(({ mibPerSec }) => mibPerSec));
      const slack = number(gap) - 100 * (1 - worst / fastest(shipped).mibPerSec);
      const ids = inPlateau(list).map(({ kernel }) => kernel);
      return slack >= 0 && slack <= 0.1 && ids.sort().join() === plateau.toSorted().join();
    },
    'No other kernel ties with it': () =>
      shipped.every((other) => other === best || other.mibPerSec < 0.985 * best.mibPerSec),
    'No recommendation yet|Let a sweep run to its end': () => !best,
    '(\\S+) samples of (\\S+) kernels are too few to tell them apart': (samples, kernels) =>
      +kernels === run.points.length &&
      number(samples) === run.points.flatMap((each) => each.samples).length &&
      shipped.some(({ interval }) => !interval),
    'stopped early|Too few rounds finished for these figures to be trusted': () => run.cancelled,
    'The machine was noisy: a typical sample is (\\S+) from its median': (spread) =>
      run.noise.level === 'high' && is(spread, run.noise.spread),
    'If you can, stop other work there and measure again': () => run.noise.level === 'high',
    '(.*) was not timed: (.*)': (name, reason) =>
      run.failures.some((each) => each.name === name && each.reason === reason),
    '(.* data) · (.*) · (.*) · .*': (workload, cpu, compiler) =>
      workload.toLowerCase() === run.workload.description &&
      cpu.startsWith(run.machine.cpu) &&
      compiler === run.machine.compiler,

    'Bands are 95% intervals': () => run.plain.interval,
    '@ marks each curve’s budget of choice': () => best,
    '@(\\d+)': (at) =>
      shipped.some((each) => each.budget === +at && each === choiceOf(pairOf(each.kernel))),
    'Rings are the built-in builds': () => shipped[0].shipped,
    'Far above the chart: (.*)': (list) =>
      [...list.matchAll(/(\S[^;]*) at (\S+)/g)].every(
        ([, name, speed]) =>
          is(speed, named(name).mibPerSec) && number(speed) > 2 * fastest(run.points).mibPerSec,
      ),
    '(?:Floor )?([\\d.]+%)(?: floor)?': (share) => is(share, floor),
    '(.*) rises: fewer blocks reach the slow tail': ofCurve(
      () => slower(first, peak) && peak.tailEntryCounted < 0.9 * first.tailEntryCounted,
    ),
    '(.*) rises: the tail has less left to test': ofCurve(
      () => slower(first, peak) && more('tail', first, peak) > 0,
    ),
    '(.*) falls: more groups run on every block': ofCurve(
      () => slower(last, peak) && (!peak.stages || more('prefix', last, peak) > 0),
    ),
    '(.*) levels off: little tail is left to save': ofCurve(
      () =>
        last !== peak &&
        !slower(last, peak) &&
        (peak.stages ? peak.stages.tail / sum(peak.stages) : peak.tailEntryCounted) <= 0.1,
    ),
    'best: (\\d+)(?:–(\\d+))?': (from, to = from) =>
      +from <= peak.budget &&
      peak.budget <= +to &&
      curve.every(
        (each) =>
          each.budget < +from ||
          each.budget > +to ||
          each === peak ||
          plateau.includes(each.kernel),
      ),
    'The axis does not start at 0': () => curve[0].stages,
    '\\S+, predicted for random (blocks|messages) ?.*': (what) => (what === 'blocks') === !basis,
    'This run did not time the stages': () => !curve[0].stages,
    'Not measured yet': () => curve.length === 0,

    '(\\S+\\+\\S+@\\d+)': (id) => id === selected,
    '(?:\\S+, )?not timed|\\S+ has not been timed|No samples of this kernel|This run did not time it':
      () => !point,
    recommended: () => point === best,
    'ties for fastest': () => plateau.includes(selected),
    'too few samples|There are too few samples yet': () => !point.interval,
    'Throughput \\| (.*)': (speed) => (point ? is(speed, point.mibPerSec) : speed === '–'),
    '95% interval \\| (.*)': (range) => (point?.interval ? isRange(range, point) : range === '–'),
    'Of plain \\| (.*)': (share) =>
      point ? is(share, point.mibPerSec / run.plain.mibPerSec) : share === '–',
    'Survival \\(tail entry\\) \\| (\\S+)( if random)?': (share, doubt) =>
      is(share, predicted(budget).tailEntry) && !doubt !== !basis,
    'Counted \\| (.*)': (share) => (point ? is(share, point.tailEntryCounted) : share === '–'),
    'Built-in \\| (.*)': (speed) => is(speed, point.shipped.mibPerSec),
    '(\\d+) samples': (count) => +count === point.samples.length,

    'Stage \\| Of (.*) a block \\| Share': (total) => is(total, sum(stages)),
    '(Compress|Prefix|Tail|Recompress)(?:ion)? \\| (.*) \\| (.*)': (name, time, share) => {
      const own = stages[name.toLowerCase()];
      return isTime(time, own) && (own > stageNoise ? is(share, own / sum(stages)) : share === '–');
    },
    'Budget (\\d+) has the least total time of its kind': (at) => +at === fastest(curve).budget,
    'Budget (\\d+) ties for the least total time of its kind': (at) =>
      +at === budget && point.mibPerSec >= 0.985 * fastest(curve).mibPerSec,
    'Budget (\\d+) measured (\\S+) faster: too little to rely on': (at, lead) =>
      +at === fastest(curve).budget && is(lead, fastest(curve).mibPerSec / point.mibPerSec - 1),
    'Against budget (\\d+), the best of its kind, the prefix (.*) and the tail (.*)': (
      at,
      ...words
    ) =>
      +at === peak.budget &&
      ['prefix', 'tail'].every((stage, index) => {
        const gap = more(stage, point, peak);
        if (gap === 0) return words[index] === 'is within noise';
        return is(words[index], Math.abs(gap)) && words[index].endsWith(gap > 0 ? 'more' : 'less');
      }),
    'The prefix holds every condition': () => budget === shippedCurve(isa).length - 1,
    'One more group costs (.*) in the prefix and saves (.*) after it: (.*)': (
      costs,
      saves,
      verdict,
    ) => {
      const gain = nextGroup.saves - nextGroup.costs;
      return (
        is(costs, nextGroup.costs) &&
        is(saves, nextGroup.saves) &&
        (verdict === 'it would pay') === gain > stageNoise &&
        (verdict === 'it would not pay') === gain < -stageNoise
      );
    },
    'Left to gain, if detection were free: (.*?)(?:, or (\\S+) of the time)?': (time, share) =>
      isTime(time, sum(stages) - stages.compress) &&
      (!share || is(share, 1 - stages.compress / sum(stages))),
    'The largest part is the (prefix|tail|recompress).*': (name) =>
      ['prefix', 'tail', 'recompress'].every(
        (other) => other === name || stages[name] - stages[other] > stageNoise,
      ),
    'On random .*, a mean of (\\S+) DVs a block survive': (mean) =>
      is(mean, predicted(budget).expectedSurvivors),

    '(\\d+) groups?, survival \\(tail entry\\) (\\S+)From (\\S+)': (groups, share, id) =>
      +groups === budget && is(share, predicted(budget).tailEntry) && id === selected,
    '(\\S+) MiB/s: (\\S+(?: times)?) as fast as the recommended kernel(?: \\((.*)\\)|, so within noise)':
      (speed, ratio, range) =>
        is(speed, plan.mibPerSec) &&
        isRatio(ratio, plan, best) &&
        (range ? isRatio(range, plan, best) : !apart(plan, best)),
    '(\\S+) MiB/s, from too few samples to compare': (speed) => is(speed, plan.mibPerSec) && !best,
    // The head of the what-if table, and its last row.
    'At budget (\\d+) \\| Survival \\| Change \\| To (\\S+) .* Shipped \\S+ \\| (\\S+) \\| \\| (\\d+)':
      (at, goal, share, least) =>
        +at === budget &&
        is(share, predicted(budget).tailEntry) &&
        predicted(+least).tailEntry <= number(goal) / 100 &&
        (run.workload.many || predicted(least - 1).tailEntry > number(goal) / 100),
  };

  const report = {
    'Use (\\S+): (\\S+) MiB/s with collision detection, (\\S+) of plain SHA-1': (
      id,
      speed,
      share,
    ) =>
      id === best.kernel &&
      is(speed, best.mibPerSec) &&
      is(share, best.mibPerSec / run.plain.mibPerSec),
    // A plan is set against the recommended kernel, as it is on the screen.
    '(It|Built with .*, it|Plan 1 \\S+) is (\\S+(?: times)?) as fast as (.*)(?: \\((.*)\\)|, so within noise)':
      (who, ratio, name, range) => {
        const [one, other] = [who.startsWith('Plan') ? plan : best, named(name)];
        return (
          (one === best || other === best) &&
          isRatio(ratio, one, other) &&
          (range ? isRatio(range, one, other) : !apart(one, other))
        );
      },
    'Kernels within 1.5% of the best count as tied, and the one nearest to the built-in default is chosen':
      () => best.mibPerSec >= 0.985 * fastest(shipped).mibPerSec,
    'There are too few samples to recommend a kernel': () => !best,
  };
  return Object.entries({ ...screen, ...report }) as [string, (...parts: string[]) => unknown][];
}
