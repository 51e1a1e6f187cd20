import { Tooltip } from 'radix-ui';
import { type MouseEvent, type ReactElement, type ReactNode, useState } from 'react';

/** The terms that several views use, among them each stage under its id. A term that only one view uses is defined there. */
export const GLOSSARY = {
  dv: 'A disturbance vector: a pattern of message differences that a practical SHA-1 attack can be built on. Detection watches for the 32 best known.',
  prefix:
    'The part of the filter that runs on every block. It tests the few bit conditions that rule out the most DVs.',
  tail: 'The rest of the filter. It runs only on a block in which some DV survived the prefix.',
  tailEntry:
    'The share of blocks in which some DV survives the prefix, so that the tail must run. It has a floor, which the whole filter leaves too: 4.7% of random blocks.',
  budget:
    'How many groups of conditions the prefix may test. More groups cost time on every block, and send fewer blocks to the tail.',
  recompress:
    'For a DV that survives the whole filter, SHA-1 is run on the block that an attacker’s other message would hold. Only an equal output is an attack.',
  kernel:
    'One compiled build of the hash: a compression function, an instruction set for the filter, and a budget. Every kernel gives the same digests and verdicts.',
  isa: 'The instruction set that the filter uses. It sets how many conditions one group can test: 1 for scalar, 4 for SSE2 and NEON, 8 for AVX2, and 14 for bitslice, which packs them into integer registers.',
  compress:
    'What runs SHA-1’s 80 steps: portable C, or the CPU’s own SHA instructions (SHA-NI on x86, the ARMv8 extension on Arm).',
  width:
    'How many messages a kernel hashes at once: one in each vector lane, or two interleaved on the SHA instructions.',
  plain:
    'SHA-1 with no detection, one message at a time, on the CPU’s fastest compression. It is timed in the same rounds as the kernels.',
  noise:
    'How far repeated timings of one kernel stray from their median. Other programs, shared cores and frequency scaling all add to it.',
} as const;

/** A word that explains itself on hover or focus, and on a touch screen when it is tapped. */
export function Term(props: { meaning: ReactNode; children: ReactNode }): ReactElement {
  const [open, setOpen] = useState(false);
  function tap(event: MouseEvent): void {
    if (matchMedia('(hover: hover)').matches) return;
    // Otherwise Radix would close the tooltip on this click.
    event.preventDefault();
    setOpen(true);
  }
  return (
    <Tooltip.Root open={open} onOpenChange={setOpen}>
      <Tooltip.Trigger asChild onClick={tap}>
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex */}
        <span className="term" tabIndex={0}>
          {props.children}
        </span>
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content className="popup" sideOffset={4} collisionPadding={8}>
          {props.meaning}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
