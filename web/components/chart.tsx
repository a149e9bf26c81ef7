import type { EChartsOption } from 'echarts';
import { BarChart, LineChart, PieChart } from 'echarts/charts';
import {
  GridComponent,
  LegendPlainComponent,
  MarkAreaComponent,
  MarkLineComponent,
  TooltipComponent,
} from 'echarts/components';
import * as echarts from 'echarts/core';
import { type EChartsType, format } from 'echarts/core';
import { SVGRenderer } from 'echarts/renderers';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { useCommonMessages } from './messages.ts';
import { FONT, type Palette, SERIES_COLORS, usePalette } from './palette.ts';

// A page that needs another chart type or component registers it with `echarts.use`.
echarts.use([
  BarChart,
  LineChart,
  PieChart,
  GridComponent,
  LegendPlainComponent,
  MarkAreaComponent,
  MarkLineComponent,
  TooltipComponent,
  SVGRenderer,
]);

export type ChartOption = EChartsOption;

interface Props {
  /** Must be memoized: a new object redraws the chart. */
  option: ChartOption;
  /** The accessible name, and the file name of a saved image. */
  label: string;
  height?: number;

  /** Called for a click on a point, bar or slice. */
  onClick?(event: echarts.ECElementEvent): void;
  /** Called for a click anywhere in a grid, with the index or value on its x axis. */
  onGridClick?(x: number): void;
  testId?: string;
}

export function Chart({
  option,
  label,
  height = 320,

  testId,
  ...handlers
}: Props) {
  const messages = useCommonMessages();
  const palette = usePalette();
  const containerRef = useRef<HTMLDivElement>(null);
  const [chart, setChart] = useState<echarts.EChartsType>();
  const legendSelection = useRef<object>(undefined);

  const handleClick = useEffectEvent((event: echarts.ECElementEvent) => handlers.onClick?.(event));
  const handleGridClick = useEffectEvent((instance: echarts.EChartsType, point: number[]) => {
    if (!handlers.onGridClick) return;
    const grids = [option.grid].flat();
    const gridIndex = grids.findIndex((_, gridIndex) =>
      instance.containPixel({ gridIndex }, point),
    );
    if (gridIndex >= 0)
      handlers.onGridClick(instance.convertFromPixel({ gridIndex }, point)[0] as number);
  });

  useEffect(() => {
    const container = containerRef.current as HTMLDivElement;
    const instance = echarts.init(container, createChartTheme(palette), { renderer: 'svg' });
    instance.on('click', (event) => handleClick(event));
    instance.on('legendselectchanged', (event) => {
      legendSelection.current = (event as { selected: object }).selected;
    });
    instance
      .getZr()
      .on('click', ({ offsetX, offsetY }) => handleGridClick(instance, [offsetX, offsetY]));
    const observer = new ResizeObserver(() => instance.resize());
    observer.observe(container);
    setChart(instance);
    return () => {
      observer.disconnect();
      instance.dispose();
    };
  }, [palette]);

  useEffect(() => {
    if (!chart || chart.isDisposed()) return;
    // Keep the legend selection, so that new data does not show series that the user hid.
    const selected = legendSelection.current;
    const legend = option.legend && selected && { legend: { ...option.legend, selected } };
    chart.setOption({ animation: false, ...option, ...legend }, { notMerge: true });
  }, [chart, option]);

  return (
    <div className="chart">
      <div
        ref={containerRef}
        role="img"
        aria-label={label}
        data-testid={testId}
        style={{ height }}
      />
      <div className="chart-save">
        {(['PNG', 'SVG'] as const).map((fileFormat) => (
          <button
            key={fileFormat}
            type="button"
            aria-label={messages.saveChart(fileFormat)}
            title={messages.saveChart(fileFormat)}
            onClick={() => chart && saveChart(chart, label, fileFormat)}
          >
            {fileFormat}
          </button>
        ))}
      </div>
    </div>
  );
}

function createChartTheme({ surface, divider, text, muted }: Palette) {
  const axis = {
    axisLine: { lineStyle: { color: divider } },
    axisTick: { show: false },
    axisLabel: { color: muted, fontSize: 11, hideOverlap: true },
    splitLine: { lineStyle: { color: divider } },
    nameTextStyle: { color: muted },
  };
  return {
    color: SERIES_COLORS,
    backgroundColor: surface,
    animation: false,
    textStyle: { fontFamily: FONT, color: text },
    categoryAxis: axis,
    valueAxis: axis,
    timeAxis: axis,
    logAxis: axis,
    legend: { top: 0, left: 0, itemHeight: 10, itemWidth: 16, textStyle: { color: text } },
    tooltip: {
      confine: true,
      backgroundColor: surface,
      borderColor: divider,
      textStyle: { color: text, fontSize: 12 },
    },
  };
}

interface TooltipRow {
  label: string;
  value?: string;
  color?: string;
}

/** Returns HTML for a tooltip's `formatter`, with `title` and `rows` escaped. */
export function renderTooltipHtml(title: string, rows: TooltipRow[]): string {
  const escapeHtml = format.encodeHTML;
  const lines = rows.map(({ label, value = '', color }) => {
    const dot = color ? `<i class="dot" style="background:${escapeHtml(color)}"></i>` : '';
    return `<div class="tooltip-row">${dot}<span>${escapeHtml(label)}</span><b>${escapeHtml(value)}</b></div>`;
  });
  return `<b>${escapeHtml(title)}</b>${lines.join('')}`;
}

const PNG_SCALE = 2;

async function convertSvgToPng(svgUrl: string): Promise<string> {
  const image = Object.assign(new Image(), { src: svgUrl });
  await image.decode();
  const size = { width: image.width * PNG_SCALE, height: image.height * PNG_SCALE };
  const canvas = Object.assign(document.createElement('canvas'), size);
  canvas.getContext('2d')?.drawImage(image, 0, 0, size.width, size.height);
  return canvas.toDataURL('image/png');
}

async function saveChart(chart: EChartsType, name: string, fileFormat: 'PNG' | 'SVG') {
  const svgUrl = chart.getSvgDataURL();
  const href = fileFormat === 'SVG' ? svgUrl : await convertSvgToPng(svgUrl);
  const download = `${name}.${fileFormat.toLowerCase()}`;
  Object.assign(document.createElement('a'), { href, download }).click();
}
