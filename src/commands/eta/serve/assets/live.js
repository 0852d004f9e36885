// The departure board, the search and the accuracy table. Text enters the page only through textContent.

const byId = id => document.getElementById(id);
const get = async path => (await fetch(path)).json();
let network, map, chosen;

// Columns from `firstNumber` on are set to the right.
function fillTable(id, firstNumber, header, rows) {
  const line = (tag, cells) => {
    const row = document.createElement('tr');
    row.append(...cells.map((textContent, i) =>
      Object.assign(document.createElement(tag), {textContent, className: i >= firstNumber ? 'number' : ''})));
    return row;
  };
  byId(id).replaceChildren(...(rows.length ? [line('th', header), ...rows.map(cells => line('td', cells))] : []));
}

const clockText = seconds =>
  new Date(1000 * seconds).toLocaleTimeString('en-GB', {timeZone: network.timezone, timeStyle: 'short'});

async function showBoard() {
  const board = await get(`stops/${encodeURIComponent(chosen.stop_id)}`);
  if (board.stop_id !== chosen.stop_id) return;
  const minutes = (time, round) => round((time - board.time) / 60);
  byId('stop-name').textContent = `${board.name} (${board.stop_id})`;
  fillTable('board', 2, ['Route', 'To', 'At', 'In', 'Likely'], board.arrivals.map(one => [
    one.route, one.ends_here ? 'ends here' : one.destination, clockText(one.arrival), `${minutes(one.arrival, Math.round)} min`,
    `${minutes(one.low, Math.floor)}–${minutes(one.high, Math.ceil)} min`]));
  byId('board-note').textContent = board.arrivals.length ?
    'Four vehicles in five come within the likely range.' : 'No vehicle that is reporting is on its way here.';
}

function choose(stop) {
  map.chosen = chosen = stop;
  byId('matches').replaceChildren();
  map.redraw();
  return showBoard();
}

function search() {
  const words = byId('search').value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = network.stops.filter(stop => words.every(word => `${stop.name} ${stop.stop_id}`.toLowerCase().includes(word)));
  const buttons = found.slice(0, 8).map(stop => Object.assign(
      document.createElement('button'), {textContent: `${stop.name} (${stop.stop_id})`, onclick: () => choose(stop)}));
  byId('matches').replaceChildren(...(!words.length ? [] : buttons.length ? buttons : ['No stop has that name.']));
}

function showHealth(health) {
  byId('finding').textContent =
    `${health.vehicles.toLocaleString('en')} ${health.vehicles === 1 ? 'vehicle is' : 'vehicles are'} being forecast at ${clockText(health.time)}.`;
  Object.assign(byId('label'), {textContent: health.source, hidden: !health.source.startsWith('replay')});
  byId('problems').textContent = health.problems.join('. ');
  fillTable('accuracy', 1, ['Made up to', 'Forecasts', 'Mean error', 'In interval'], health.accuracy.map(one => [
    `${one.minutes_ahead} min ahead`, one.forecasts.toLocaleString('en'),
    ...(one.forecasts ? [`${Math.round(one.mean_error_seconds)} s`, `${Math.round(100 * one.within_interval)}%`] : ['–', '–'])]));
}

async function refresh() {
  try {
    if (!map) {
      network = await get('network');
      map = new LiveMap(byId('map'), network, choose);
      map.chosen = chosen = network.stops[network.stops.length >> 2];
      byId('search').oninput = search;
      byId('in').onclick = () => map.zoom(1.5);
      byId('out').onclick = () => map.zoom(1 / 1.5);
    }
    map.show((await get('vehicles')).vehicles);
    showHealth(await get('health'));
    await showBoard();
  } catch {
    byId('problems').textContent = 'The server does not answer, so no forecast is shown.';
    fillTable('board', 0, [], []);
    map?.show([]);
  }
  setTimeout(refresh, 2000);
}

refresh();
