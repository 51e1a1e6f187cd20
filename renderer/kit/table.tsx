import type { ComponentProps, Key, ReactElement, ReactNode } from 'react';

export interface Column<Row> {
  header: ReactNode;
  cell: (row: Row) => ReactNode;
  /** Right-aligned, with digits of one width. */
  numeric?: boolean;
  /** Set on the column that the rows are sorted by. */
  sorted?: 'ascending' | 'descending' | undefined;
  className?: string;
}

export function numeric<Row>(header: ReactNode, cell: Column<Row>['cell']): Column<Row> {
  return { header, cell, numeric: true };
}

/** A box that scrolls, and that the keyboard can reach in order to scroll it. */
export function ScrollBox(props: ComponentProps<'div'> & { label: string }): ReactElement {
  const { label, className = '', ...rest } = props;
  const reachable = { role: 'group', tabIndex: 0, 'aria-label': label };
  return <div {...rest} {...reachable} className={`table-scroll ${className}`} />;
}

/** Draws every row it is given: page or cap a long list first. */
export function Table<Row>(props: {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  /** By default, a row's position. */
  rowKey?: (row: Row) => Key;
  isCurrent?: (row: Row) => boolean;
  className?: string;
}): ReactElement {
  const { label, columns, rows, rowKey, isCurrent } = props;
  return (
    <ScrollBox label={label} className={props.className}>
      <table className="table" aria-label={label}>
        <thead className="small muted nowrap">
          <tr>
            {columns.map(({ header, numeric, sorted }, column) => (
              <th key={column} scope="col" aria-sort={sorted} data-numeric={numeric || undefined}>
                {header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey?.(row) ?? index} aria-current={isCurrent?.(row) || undefined}>
              {columns.map(({ cell, numeric, className }, column) => (
                <td key={column} className={className} data-numeric={numeric || undefined}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </ScrollBox>
  );
}
