// The page and what every block shares. Text enters the page only through textContent and the canvas.

// Okabe and Ito's colours, and a ramp that darkens steadily, so that colour-blind readers can follow both.
const palette = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#333333', '#999999'];
const ramp = ['#f7fbf0', '#ccebc5', '#7bccc4', '#2b8cbe', '#084081'];
const drawers = {};

function element(parent, tag, className, text) {
  const made = parent.appendChild(document.createElement(tag));
  if (className) made.className = className;
  if (text !== undefined) made.textContent = text;
  return made;
}

function numberText(value) {
  if (value === null || value === undefined || Number.isNaN(value)) return '–';
  return value.toLocaleString('en', Math.abs(value) >= 1000 ? {maximumFractionDigits: 0} : {maximumSignificantDigits: 3});
}

const largest = values => values.reduce((a, b) => Math.max(a, b ?? 0), 0);

function chart(parent, option, className = '') {
  const box = element(parent, 'div', `chart ${className}`);
  const drawn = echarts.init(box);
  const tooltip = {renderMode: 'richText', confine: true, valueFormatter: numberText, ...option.tooltip};
  drawn.setOption({animation: false, color: palette, ...option, tooltip});
  new ResizeObserver(() => drawn.resize()).observe(box);
  return drawn;
}

// Colours by the fourth root, since a few values dwarf the rest. Data goes through `shade` first.
const shade = value => Math.pow(Math.max(value ?? 0, 0), 0.25);
function colourScale(most, unit, dimension) {
  return {
    min: 0, max: shade(most) || 1, dimension, inRange: {color: ramp}, orient: 'horizontal', left: 'center', bottom: 0,
    itemWidth: 12, text: [`${numberText(most)} ${unit}`, '0'], formatter: value => numberText(value ** 4),
  };
}

function drawPage(page) {
  document.title = `${page.title} – tripcast`;
  const header = element(document.body, 'header');
  const title = element(header, 'h1', '', `tripcast · ${page.title}`);
  if (page.label) element(title, 'span', 'label', page.label);
  element(header, 'p', 'finding', page.finding);
  const main = element(document.body, 'main');
  // Every section is placed before any is drawn, so that charts know their width.
  const sections = page.blocks.map(block => {
    const isWide = block.kind === 'table' ? Object.keys(block.rows[0] ?? {}).length > 3 : drawers[block.kind].isWide;
    const section = element(main, 'section', isWide ? 'wide' : '');
    element(section, 'h2', '', block.heading);
    element(section, 'p', 'caption', block.caption);
    return section;
  });
  page.blocks.forEach((block, i) => drawers[block.kind](sections[i], block));
}
