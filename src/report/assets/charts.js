// Tables, links and charts with axes.

const margins = {left: 64, right: 20, top: 16, bottom: 48};
function axis(name, more) {
  return {type: 'value', name, nameLocation: 'middle', nameGap: 30, axisLabel: {formatter: numberText, hideOverlap: true}, ...more};
}

drawers.table = (section, {rows}) => {
  const table = element(element(section, 'div', 'scroll'), 'table');
  const keys = Object.keys(rows[0] ?? {});
  const style = key => rows.every(row => typeof row[key] !== 'string') ? 'number' : '';
  const spelling = {r2: 'R²', rmse: 'RMSE', mape: 'MAPE %', wmape: 'WMAPE %', cpc: 'CPC', mssim: 'MSSIM', nlod: 'NLOD', aadt: 'AADT',
    geh5: 'GEH < 5', worst50: 'worst 50', tag: 'TAG', k30: 'K30', mae: 'MAE', amss: 'AMSS'};
  const head = element(table, 'tr');
  for (const key of keys) element(head, 'th', style(key), key.split('_').map(word => spelling[word] ?? word).join(' '));
  const styles = keys.map(style);
  for (const row of rows) {
    const line = element(table, 'tr');
    keys.forEach((key, i) => {
      const text = typeof row[key] === 'string' ? row[key] : numberText(row[key]);
      element(line, 'td', text.length > 40 ? 'sentence' : styles[i], text);
    });
  }
};

drawers.links = (section, {links}) => {
  for (const link of links) {
    element(section, 'a', '', link.text).href = `./${encodeURIComponent(link.file)}`;
    element(section, 'p', 'caption', link.description);
    element(section, 'pre', '', link.commands.join('\n'));
  }
};
drawers.links.isWide = true;

// In pixels, once the names have wrapped.
function legendHeight(section, names) {
  let lines = 1, used = 0;
  for (const name of names) {
    const width = 6.5 * name.length + 40;
    used += width;
    if (used > section.clientWidth - 46 && used > width) [lines, used] = [lines + 1, width];
  }
  return 24 * lines;
}

function lineChart(section, {xName, yName, x, series}) {
  return chart(section, {
    grid: {...margins, top: series.length > 1 ? 16 + legendHeight(section, series.map(one => one.name)) : 16},
    legend: {show: series.length > 1, top: 0},
    tooltip: {trigger: 'axis'},
    xAxis: axis(xName, {min: 'dataMin', max: 'dataMax', splitLine: {show: false}}),
    yAxis: axis(yName, {nameGap: 48}),
    series: series.map((one, i) => ({
      name: one.name, type: 'line', showSymbol: false, data: one.values.map((value, k) => [x[k], value]),
      lineStyle: {width: i === 0 ? 3 : 1.8, type: ['solid', 'dashed', 'dotted'][Math.floor(i / 4) % 3]},
    })),
  });
}
drawers.lines = lineChart;

drawers.histogram = (section, {xName, yName, step, values}) => chart(section, {
  grid: margins,
  tooltip: {formatter: ({dataIndex: i}) => `${numberText(i * step)} to ${numberText((i + 1) * step)}: ${numberText(values[i])}`},
  xAxis: axis(xName, {min: 0, max: values.length * step, splitLine: {show: false}}),
  yAxis: axis(yName, {nameGap: 48}),
  series: [{type: 'bar', barWidth: '90%', data: values.map((value, i) => [(i + 0.5) * step, value])}],
});

drawers.bars = (section, {xName, labels, values}) => {
  const drawn = chart(section, {
    grid: {...margins, left: 10, right: 64, top: 4},
    xAxis: axis(xName, {splitNumber: 3}),
    yAxis: {type: 'category', data: labels, inverse: true, axisLabel: {interval: 0, width: section.clientWidth / 2.6, overflow: 'truncate'}},
    series: [{type: 'bar', barMaxWidth: 24, data: values, label: {show: true, position: 'right', formatter: ({value}) => numberText(value)}}],
  });
  drawn.getDom().style.height = `${Math.max(200, 60 + 22 * labels.length)}px`;
};

drawers.scatter = (section, {xName, yName, x, y}) => {
  // Zero has no place on a logarithmic axis, so the smallest values sit on its edge.
  const max = 10 ** Math.ceil(Math.log10(Math.max(largest(x), largest(y)) || 1));
  const least = x.reduce((a, b) => b > 0 ? Math.min(a, b) : a, max);
  const min = Math.max(max / 1e6, 10 ** Math.floor(Math.log10(least / 2)));
  chart(section, {
    grid: margins,
    tooltip: {formatter: ({dataIndex: i}) => `${xName}: ${numberText(x[i])}\n${yName}: ${numberText(y[i])}`},
    xAxis: axis(xName, {type: 'log', min, max}),
    yAxis: axis(yName, {type: 'log', min, max, nameGap: 48}),
    series: [
      {type: 'scatter', symbolSize: 4, progressive: 0, itemStyle: {opacity: 0.3}, data: x.map((value, i) => [Math.max(value, min), Math.max(y[i], min)])},
      {type: 'line', silent: true, showSymbol: false, lineStyle: {width: 1.5}, data: [[min, min], [max, max]]},
    ],
  });
};

drawers.heatMaps = (section, {xName, yName, unit, labels, grids}) => {
  const row = element(section, 'div', 'row');
  const most = largest(grids.map(grid => largest(grid.rows.flat())));
  const side = name => ({type: 'category', data: labels, name, nameLocation: 'middle', nameGap: 10, axisLabel: {show: false}, axisTick: {show: false}});
  for (const {name, rows} of grids) {
    chart(row, {
      title: {text: name, left: 'center', top: 0, textStyle: {fontSize: 14}},
      grid: {left: 30, right: 10, top: 28, bottom: 64},
      tooltip: {formatter: ({value: [x, y]}) => `${labels[y]} → ${labels[x]}\n${numberText(rows[y][x])} ${unit}`},
      xAxis: side(xName),
      yAxis: {...side(yName), inverse: true},
      visualMap: colourScale(most, unit, 2),
      series: [{type: 'heatmap', progressive: 0, data: rows.flatMap((values, y) => values.flatMap((value, x) => value > 0 ? [[x, y, shade(value)]] : []))}],
    }, 'tall');
  }
};
drawers.heatMaps.isWide = true;
