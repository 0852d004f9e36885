// Maps of zones. They use no tiles, so they need no network.

let mapsMade = 0;

// Frames the bulk of the zones: one far-off island should not shrink the city to a dot.
function frameOf(zones) {
  return [0, 1].map(side => {
    const sorted = zones.map(zone => zone.centre[side]).sort((a, b) => a - b);
    const low = sorted[Math.floor(sorted.length * 0.05)], high = sorted[Math.floor(sorted.length * 0.95)];
    const span = Math.max(high - low, 0.005);
    const inside = sorted.filter(value => value >= low - span / 2 && value <= high + span / 2);
    return [inside[0] - span / 10, inside.at(-1) + span / 10];
  });
}

// Registers the zones under their positions in the list. A zone that is a point becomes a small hexagon.
function baseMap(zones) {
  const [[west, east], [south, north]] = frameOf(zones);
  const aspectScale = Math.cos((south + north) / 2 * Math.PI / 180);
  const radius = Math.max(north - south, (east - west) * aspectScale) / Math.min(180, 4 * Math.sqrt(zones.length) + 20);
  const hexagon = ([lon, lat]) => [0, 1, 2, 3, 4, 5].map(k => [lon + radius * Math.cos(k * Math.PI / 3) / aspectScale, lat + radius * Math.sin(k * Math.PI / 3)]);
  const features = zones.map((zone, i) => ({
    type: 'Feature', properties: {name: String(i)},
    geometry: {type: 'MultiPolygon', coordinates: zone.polygons.length ? zone.polygons : [[hexagon(zone.centre)]]},
  }));
  const map = `zones${mapsMade++}`;
  echarts.registerMap(map, {type: 'FeatureCollection', features});
  return {
    map, aspectScale, boundingCoords: [[west, north], [east, south]], roam: true, clip: true, preserveAspect: true,
    left: 0, right: 0, top: 0, bottom: 36, select: {disabled: true},
    itemStyle: {areaColor: '#eef1f4', borderColor: '#aab4be', borderWidth: zones.length > 1000 ? 0.1 : 0.5},
    emphasis: {label: {show: false}, itemStyle: {areaColor: '#f0e442'}},
  };
}

drawers.zoneMap = (section, {zones, unit, layers, outlined}) => {
  const hours = layers[0].values.length / zones.length;
  const controls = element(section, 'div', 'controls');
  const picker = element(controls, 'select');
  picker.ariaLabel = 'What to show';
  for (const layer of layers) element(picker, 'option', '', layer.name);
  const slider = Object.assign(element(controls, 'input'), {type: 'range', min: -1, max: 23, value: -1, ariaLabel: 'Hour', hidden: hours === 1});
  const hourText = Object.assign(element(controls, 'output'), {hidden: hours === 1});
  let shown = [];
  const drawn = chart(section, {
    tooltip: {formatter: ({name}) => `${zones[name].id}\n${numberText(shown[name])} ${unit}`},
    series: [{type: 'map', ...baseMap(zones)}],
  }, 'tall');

  const update = () => {
    const {values} = layers[picker.selectedIndex], hour = Number(slider.value);
    const day = i => values.slice(i * hours, (i + 1) * hours);
    shown = zones.map((_, i) => hour < 0 ? day(i).reduce((a, b) => a + b) : day(i)[hour]);
    hourText.textContent = hour < 0 ? 'whole day' : `${hour}:00 to ${hour + 1}:00`;
    const border = i => outlined[i] ? {borderColor: '#d55e00', borderWidth: zones.length > 1000 ? 0.4 : 1.5} : {};
    drawn.setOption({
      visualMap: colourScale(largest(hour < 0 ? shown : values), unit, 0),  // one scale for all hours
      series: [{data: shown.map((value, i) => ({name: String(i), value: shade(value), itemStyle: border(i)}))}],
    });
  };
  picker.oninput = slider.oninput = update;
  update();
};

drawers.flowMap = (section, {zones, unit, flows}) => {
  const most = largest(flows.map(flow => flow[2]));
  const data = [...flows].reverse().map(([from, to, trips]) => ({
    coords: [zones[from].centre, zones[to].centre],
    name: `${zones[from].id} → ${zones[to].id}\n${numberText(trips)} ${unit}`,
    lineStyle: {width: 0.5 + 6 * trips / most, opacity: 0.3 + 0.5 * trips / most},
  }));
  // Where the flows keep to one part of a large region, the map opens on that part.
  const ends = flows.flatMap(([from, to]) => [zones[from], zones[to]]);
  const geo = {...baseMap(zones), silent: true};
  if (ends.length > 20) {
    const [[west, east], [south, north]] = frameOf(ends);
    geo.boundingCoords = [[west, north], [east, south]];
    geo.zoom = 0.85;
  }
  chart(section, {
    geo,
    title: {text: flows.length ? `widest line: ${numberText(most)} ${unit}` : 'no flow to show', left: 'center', bottom: 0, textStyle: {fontSize: 12, fontWeight: 'normal'}},
    tooltip: {formatter: ({name}) => name},
    series: [{type: 'lines', coordinateSystem: 'geo', clip: true, progressive: 0, lineStyle: {color: palette[0], curveness: 0.15}, data}],
  }, 'tall');
};
