// A network of points and links, on a plane or in degrees.

drawers.network = (section, {nodes, edges, categories, nodeUnit, edgeUnit, edgeScale}) => {
  const size = values => largest(values.map(Math.abs)) || 1;
  const mostNode = size(nodes.map(node => node.value)), mostEdge = size(edges.map(edge => edge.value));
  // ECharts nudges a level line by half a unit, so units must be far smaller than pixels.
  const zoom = 1e6 / size(nodes.flatMap(node => [node.x, node.y]));
  const named = new Set([...nodes].sort((a, b) => Math.abs(b.value) - Math.abs(a.value)).slice(0, nodeUnit ? 5 : 0));
  const extent = side => largest(nodes.map(node => node[side] - nodes[0][side])) + largest(nodes.map(node => nodes[0][side] - node[side]));
  const pixel = Math.max(extent('x') / Math.max(section.clientWidth - 120, 200), extent('y') / 500) || 1;
  const along = ({from, to}, share) => ({x: (1 - share) * nodes[from].x + share * nodes[to].x, y: (1 - share) * nodes[from].y + share * nodes[to].y, harm: 0.1});
  const inked = nodeUnit ? [...nodes.map(({x, y}) => ({x, y, harm: 1})), ...edges.flatMap(edge => [0.25, 0.5, 0.75].map(share => along(edge, share)))] : [];
  // Where a label covers the least of the markers and lines.
  const clearestSide = ({x, y, name}) => {
    const reach = 3.2 * name.length, middles = {right: [reach + 14, 0], left: [-reach - 14, 0], top: [0, 20], bottom: [0, -20]};
    const covered = side => inked.filter(other => Math.abs((other.x - x) / pixel - middles[side][0]) < reach + 6 && Math.abs((other.y - y) / pixel - middles[side][1]) < 13).reduce((sum, {harm}) => sum + harm, 0);
    return Object.keys(middles).reduce((best, side) => covered(side) < covered(best) ? side : best);
  };
  // From slow and dark red to quick and blue, which colour-blind readers can tell apart.
  const speedColours = ['#a50026', '#f46d43', '#e6b800', '#74add1', '#313695'];
  const step = value => Math.min(4, Math.floor(5 * value / edgeScale));
  chart(section, {
    legend: {top: 0, data: categories.filter(Boolean)},
    tooltip: {formatter: ({dataType, dataIndex: i}) => dataType === 'edge'
      ? `${nodes[edges[i].from].name} – ${nodes[edges[i].to].name}\n${numberText(edges[i].value)} ${edgeUnit}`
      : `${nodes[i].name}${nodeUnit ? `\n${numberText(nodes[i].value)} ${nodeUnit}` : ''}`},
    series: [{
      type: 'graph', layout: 'none', roam: true, preserveAspect: true, nodeScaleRatio: 0.2, top: 44, bottom: 20, left: 30, right: 60,
      labelLayout: {hideOverlap: true},
      categories: categories.map((name, i) => ({name, symbol: ['circle', 'diamond', 'rect', 'triangle'][i % 4], itemStyle: name ? {} : {color: '#999999'}})),
      data: nodes.map((node, i) => ({
        name: String(i), x: zoom * node.x, y: -zoom * node.y, category: node.category, symbolSize: nodeUnit ? 6 + 16 * Math.sqrt(Math.abs(node.value) / mostNode) : 2,
        itemStyle: {borderColor: '#fff', borderWidth: nodeUnit ? 1 : 0},
        label: {show: named.has(node), position: named.has(node) ? clearestSide(node) : 'right', fontSize: 11, color: '#1c2733', textBorderColor: '#fff', textBorderWidth: 2, formatter: () => node.name},
      })),
      links: edges.map(({from, to, value, isMarked, isClosed}) => ({
        source: from, target: to,
        lineStyle: isClosed ? {width: 2.5, opacity: 1, color: '#a50026', type: 'dashed'} : edgeScale ? {width: 3, opacity: 1, color: speedColours[step(value)]} : {width: 1 + 6 * Math.abs(value) / mostEdge, opacity: 0.8, color: isMarked ? '#1c2733' : nodeUnit ? '#aab4be' : palette[0], type: isMarked ? 'dotted' : 'solid'},
      })),
    }],
  }).getDom().style.height = '560px';
  const circles = nodeUnit && `Largest circle: ${numberText(mostNode)} ${nodeUnit}. `;
  if (!edgeScale) element(section, 'p', 'caption', `${circles}Widest line: ${numberText(mostEdge)} ${edgeUnit}.`);
  const key = element(section, 'div', 'key');
  for (const [i, colour] of edgeScale ? speedColours.entries() : []) {
    element(key, 'span', '', `${i < 4 ? 'under' : 'over'} ${numberText(edgeScale * Math.min(i + 1, 4) / 5)} ${edgeUnit}`).style.borderColor = colour;
  }
};
drawers.network.isWide = true;
