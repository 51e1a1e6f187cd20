import { memo, type ReactElement, useEffect, useMemo, useRef } from 'react';
import { emitKernel, kernelId, type KernelSpec } from '../../../solver/index.ts';
import { ScrollBox } from '../../kit/index.ts';

const COMMENT = /(\/\*[^]*?\*\/|\/\/.*)/;

/** Splits the source into stretches of lines, wherever a group's lines begin or end. */
function piecesOf(spec: KernelSpec) {
  const { source, groupLines } = emitKernel(spec);
  const owners = new Map(groupLines.flatMap((lines, group) => lines.map((line) => [line, group])));
  const pieces: { text: string; group?: number }[] = [];
  for (const [number, line] of source.split('\n').entries()) {
    const group = owners.get(number);
    const last = pieces.at(-1);
    if (last && last.group === group) last.text += `${line}\n`;
    else pieces.push({ text: `${line}\n`, group });
  }
  return pieces;
}

const Piece = memo(function Piece({ text, lit }: { text: string; lit: boolean }): ReactElement {
  const parts = text.split(COMMENT).map((part, at) => (at % 2 ? <i key={at}>{part}</i> : part));
  return lit ? <mark>{parts}</mark> : <span>{parts}</span>;
});

type Props = { spec: KernelSpec; group: number };

/** The C that is compiled for a kernel, with one group's lines lit and in view. */
export const KernelSource = memo(function KernelSource({ spec, group }: Props): ReactElement {
  const listing = useRef<HTMLPreElement>(null);
  const pieces = useMemo(() => piecesOf(spec), [spec]);
  useEffect(() => {
    const top = listing.current?.querySelector('mark')?.offsetTop ?? 0;
    listing.current?.parentElement?.scrollTo({ top: top - 24 });
  }, [pieces, group]);
  return (
    <ScrollBox label={`C source of ${kernelId(spec)}`} className="tune-source">
      <pre ref={listing}>
        {pieces.map((piece, index) => (
          <Piece key={index} text={piece.text} lit={piece.group === group} />
        ))}
      </pre>
    </ScrollBox>
  );
});
