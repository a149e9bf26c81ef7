import type { UseQueryResult } from '@tanstack/react-query';
import { Slider } from 'antd';
import { useState } from 'react';
import type { EpsilonSweep } from '../../../server/analytics/dynamics/schema.ts';
import { Panel, QueryBoundary } from '../../components/layout.tsx';
import { useMessages } from './messages.ts';

interface Props {
  epsilon: number;
  epsilonSweep: UseQueryResult<EpsilonSweep>;
  onChange(epsilon: number): void;
}

export function EpsilonPanel({ epsilon, epsilonSweep, onChange }: Props) {
  const messages = useMessages();
  const [draggedValue, setDraggedValue] = useState<number>();
  const displayedValue = draggedValue ?? epsilon;
  return (
    <Panel
      title={messages.epsilon}
      description={messages.epsilonHint}
      actions={<strong className="outcome-name">{displayedValue.toFixed(2)}</strong>}
    >
      <Slider
        className="epsilon-slider"
        min={0.05}
        max={1}
        step={0.01}
        value={displayedValue}
        tooltip={{ open: false }}
        ariaLabelForHandle={messages.epsilon}
        onChange={setDraggedValue}
        onChangeComplete={(value) => {
          onChange(value);
          setDraggedValue(undefined);
        }}
      />
      <QueryBoundary query={epsilonSweep}>
        {(cells) => (
          <>
            <fieldset className="epsilon-strip" aria-label={messages.epsilonSweep}>
              {cells.map((cell, index) => {
                const label = `ε ${cell.epsilon.toFixed(2)}: ${messages.outcome[cell.outcome]}`;
                return (
                  <button
                    key={cell.epsilon}
                    type="button"
                    title={label}
                    aria-label={label}
                    aria-pressed={cell.epsilon === displayedValue}
                    onClick={() => onChange(cell.epsilon)}
                  >
                    <span data-outcome={cell.outcome} />
                    {index % 4 === 3 && cell.epsilon.toFixed(2)}
                  </button>
                );
              })}
            </fieldset>
            <div className="row small">
              {(['fragmentation', 'polarization', 'consensus'] as const).map((outcome) => (
                <span key={outcome}>
                  <span className="dot" data-outcome={outcome} /> {messages.outcome[outcome]}
                </span>
              ))}
            </div>
          </>
        )}
      </QueryBoundary>
    </Panel>
  );
}
