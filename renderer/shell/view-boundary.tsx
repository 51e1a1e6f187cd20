import { Bug } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { errorText } from '../api/call.ts';
import { Button, EmptyState } from '../kit/index.ts';

/** An error boundary, so that a fault in one view leaves the rail, the other views and the running job alone. */
export class ViewBoundary extends Component<{ children: ReactNode }, { fault?: string }> {
  override state: { fault?: string } = {};

  static getDerivedStateFromError(error: unknown): { fault: string } {
    return { fault: errorText(error) };
  }

  override render(): ReactNode {
    if (this.state.fault === undefined) return this.props.children;
    const retry = <Button onClick={() => this.setState({ fault: undefined })}>Try again</Button>;
    return (
      <EmptyState icon={Bug} title="This view could not be drawn" actions={retry}>
        {this.state.fault}
      </EmptyState>
    );
  }
}
