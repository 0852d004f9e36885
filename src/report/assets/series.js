// Charts of many series, or of many days.

function dropDown(section, label, names) {
  const list = element(element(section, 'div', 'controls'), 'select');
  list.ariaLabel = label;
  for (const name of names) element(list, 'option', '', name);
  return list;
}

drawers.picker = (section, {xName, yName, x, isTime, choices}) => {
  const list = dropDown(section, 'What to show', choices.map(choice => choice.name));
  const xs = isTime ? x.map(seconds => 1000 * seconds) : x;
  const points = values => values.map((value, k) => [xs[k], value]);
  const drawn = chart(section, {
    useUTC: true,  // the times are already local
    grid: {...margins, bottom: isTime ? 76 : 48},
    legend: {top: 0},
    tooltip: {trigger: 'axis'},
    dataZoom: isTime ? [{type: 'slider', height: 18, bottom: 8, showDataShadow: false, showDetail: false, startValue: xs.at(-1) - 336 * Math.max(xs[1] - xs[0] || 0, 36e5)}] : [],
    xAxis: isTime ? axis(xName, {type: 'time', axisLabel: {hideOverlap: true, formatter: {day: '{ee} {d} {MMM}', month: '{ee} {d} {MMM}'}}})
      : axis(xName, {min: 'dataMin', max: 'dataMax', splitLine: {show: false}}),
    yAxis: axis(yName, {nameGap: 48}),
  });
  list.oninput = () => {
    const {series, low, high} = choices[list.selectedIndex];
    // A line through one value would not show.
    const isLone = values => values.filter(value => value !== null).length < 4;
    const lines = series.map((one, i) => ({
      name: one.name, type: 'line', showSymbol: isLone(one.values), symbol: 'circle', symbolSize: 8, color: palette[i % palette.length], data: points(one.values),
      lineStyle: {width: 1.6, type: i < 4 ? 'solid' : 'dashed'},
    }));
    const edge = {type: 'line', stack: 'band', showSymbol: isLone(low), symbol: 'rect', symbolSize: [12, 3], color: '#b7d7ea', lineStyle: {width: 0}, tooltip: {show: false}, silent: true};
    const band = [{...edge, data: points(low)},
      {...edge, name: '80% interval', areaStyle: {opacity: 0.7}, z: 1, data: points(high.map((value, k) => value === null ? null : value - low[k]))}];
    const shown = low.length ? [...lines, ...band] : lines;
    const top = 20 + legendHeight(section, shown.flatMap(one => one.name ?? []));
    drawn.getDom().style.height = `${300 + top}px`;
    drawn.setOption({grid: {top}, series: shown}, {replaceMerge: 'series'});
  };
  if (choices.length) list.oninput();
};
drawers.picker.isWide = true;

drawers.paths = (section, {xName, yName, choices}) => {
  const list = dropDown(section, 'What to show', choices.map(choice => choice.name));
  const drawn = chart(section, {
    grid: {...margins, bottom: 76},
    dataZoom: [{type: 'slider', height: 18, bottom: 8, showDataShadow: false, showDetail: false, filterMode: 'none'}],
    xAxis: axis(xName, {scale: true}),
    yAxis: axis(yName, {nameGap: 40}),
  }, 'tall');
  list.oninput = () => drawn.setOption({series: [{
    type: 'line', showSymbol: false, silent: true, lineStyle: {width: 1},
    data: choices[list.selectedIndex].paths.flatMap(path => [...path.flatMap((x, i) => i % 2 ? [] : [[x, path[i + 1]]]), [null, null]]),
  }]});
  if (choices.length) list.oninput();
};
drawers.paths.isWide = true;

drawers.heatTable = (section, {xName, yName, unit, columns, rows}) => {
  const most = largest(rows.map(row => largest(row.values)));
  const drawn = chart(rows.length > 100 ? element(section, 'div', 'scroll') : section, {
    grid: {left: 30, right: 16, top: 8, bottom: 84},
    tooltip: {formatter: ({value: [x, y]}) => `${rows[y].name}\n${columns[x]}: ${numberText(rows[y].values[x])} ${unit}`},
    xAxis: axis(xName, {type: 'category', data: columns, axisLabel: {hideOverlap: true}}),
    yAxis: {type: 'category', name: yName, nameLocation: 'middle', inverse: true, data: rows.map(row => row.name), axisLabel: {interval: 0, width: Math.min(170, section.clientWidth / 4), overflow: 'truncate', fontSize: 11}},
    visualMap: {...colourScale(most, unit, 2), max: Math.sqrt(most) || 1, formatter: value => numberText(value ** 2)},
    series: [{type: 'heatmap', progressive: 0, data: rows.flatMap((row, y) => row.values.flatMap((value, x) => value === null ? [] : [[x, y, Math.sqrt(value)]]))}],
  });
  drawn.getDom().style.height = `${120 + 13 * rows.length}px`;
};
drawers.heatTable.isWide = true;

// Paul Tol's muted colours follow the palette, and each day shows its number too, so no reader needs colour alone.
const categoryColours = [...palette.slice(0, 6), '#332288', '#ddcc77', '#882255', '#44aa99', '#999933', '#aa4499', '#117733', '#999999'];

drawers.calendars = (section, {days, categories, series}) => {
  const dates = days.map(day => new Date(864e5 * day).toISOString().slice(0, 10));
  const years = [...new Set(dates.map(date => date.slice(0, 4)))].reverse();
  const list = dropDown(section, 'Year', years);
  const colourOf = value => categoryColours[value % categoryColours.length];
  const drawn = chart(element(section, 'div', 'scroll'), {tooltip: {formatter: ({value: [date, k]}) => `${date}\n${k + 1}. ${categories[k]}`}});
  Object.assign(drawn.getDom().style, {height: `${170 * series.length}px`, minWidth: '760px'});
  const key = element(section, 'div', 'key');
  categories.forEach((name, k) => element(key, 'span', '', `${k + 1}. ${name}`).style.borderColor = colourOf(k));
  list.oninput = () => drawn.setOption({
    title: series.map(({name}, i) => ({text: name, left: 0, top: 170 * i, textStyle: {fontSize: 13}})),
    visualMap: {type: 'piecewise', show: false, pieces: categories.map((_, value) => ({value, color: colourOf(value)}))},
    calendar: series.map((_, i) => ({range: list.value, top: 170 * i + 44, left: 28, right: 4, cellSize: ['auto', 17], yearLabel: {show: false}, dayLabel: {firstDay: 1}})),
    series: series.map(({values}, calendarIndex) => ({
      type: 'heatmap', coordinateSystem: 'calendar', calendarIndex, label: {show: true, fontSize: 9, formatter: ({value}) => String(value[1] + 1)},
      data: dates.flatMap((date, i) => date.startsWith(list.value) ? [[date, values[i]]] : []),
    })),
  });
  list.selectedIndex = years.length > 1 && dates.filter(date => date.startsWith(years[0])).length < 120 ? 1 : 0;
  list.oninput();
};
drawers.calendars.isWide = true;
