// The map: routes, stops and gliding vehicles on a canvas, in kilometres east and south of the first stop.

const routeColours = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];

class LiveMap {
  #vehicles = new Map();
  #movedAt = 0;
  #isQueued = false;
  chosen = null;

  constructor(canvas, network, onPick) {
    this.canvas = canvas;
    const {lat, lon} = network.stops[0];
    this.project = (north, east) => [(east - lon) * 111.2 * Math.cos(lat * Math.PI / 180), (lat - north) * 111.2];
    this.stops = network.stops.map(stop => ({...stop, at: this.project(stop.lat, stop.lon)}));
    this.colours = new Map();
    this.paths = routeColours.map(() => new Path2D());
    for (const {route_id, points} of network.lines) {
      if (!this.colours.has(route_id)) this.colours.set(route_id, this.colours.size % routeColours.length);
      const path = this.paths[this.colours.get(route_id)];
      points.forEach((point, i) => path[i ? 'lineTo' : 'moveTo'](...this.project(...point)));
    }
    const ranges = [0, 1].map(axis => this.stops.map(stop => stop.at[axis]).sort((a, b) => a - b));
    this.centre = ranges.map(range => (range[0] + range.at(-1)) / 2);
    this.scale = 0.88 * Math.min(...[canvas.clientWidth, canvas.clientHeight].map(
        (side, axis) => side / (ranges[axis].at(-1) - ranges[axis][0] + 0.1)));
    this.#listen(onPick);
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  zoom(factor) {
    this.scale *= factor;
    this.redraw();
  }

  show(vehicles) {
    this.#vehicles = new Map(vehicles.map(one => {
      const to = this.project(one.lat, one.lon);
      return [one.vehicle_id, {...one, to, from: this.#vehicles.get(one.vehicle_id)?.to ?? to}];
    }));
    this.#movedAt = performance.now();
    this.redraw();
  }

  redraw() {
    if (!this.#isQueued) requestAnimationFrame(() => this.#draw());
    this.#isQueued = true;
  }

  #onScreen([x, y]) {
    return [(x - this.centre[0]) * this.scale + this.canvas.clientWidth / 2,
            (y - this.centre[1]) * this.scale + this.canvas.clientHeight / 2];
  }

  #listen(onPick) {
    let dragged = 0;
    this.canvas.onpointerdown = () => dragged = 0;
    this.canvas.onpointermove = event => {
      if (!event.buttons) return;
      dragged += Math.hypot(event.movementX, event.movementY);
      this.centre = [this.centre[0] - event.movementX / this.scale, this.centre[1] - event.movementY / this.scale];
      this.redraw();
    };
    this.canvas.onwheel = event => {
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2);
    };
    this.canvas.onclick = event => {
      const distance = stop => Math.hypot(...this.#onScreen(stop.at).map((at, i) => at - [event.offsetX, event.offsetY][i]));
      const nearest = this.stops.reduce((a, b) => distance(a) <= distance(b) ? a : b);
      if (dragged < 5 && distance(nearest) < 24) onPick(nearest);
    };
  }

  #draw() {
    this.#isQueued = false;
    const {canvas} = this, pen = canvas.getContext('2d');
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.save();
    pen.translate(...this.#onScreen([0, 0]));
    pen.scale(this.scale, this.scale);
    Object.assign(pen, {lineWidth: 3 / this.scale, globalAlpha: 0.5, lineJoin: 'round'});
    this.paths.forEach((path, i) => Object.assign(pen, {strokeStyle: routeColours[i]}).stroke(path));
    pen.restore();
    const dot = (at, radius, fillStyle, strokeStyle) => {
      Object.assign(pen, {fillStyle, strokeStyle}).beginPath();
      pen.arc(...this.#onScreen(at), radius, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
    };
    if (this.stops.length < 500 || this.scale > 60) this.stops.forEach(stop => dot(stop.at, 2.5, '#fff', '#566573'));
    if (this.chosen) dot(this.project(this.chosen.lat, this.chosen.lon), 7, '#1c2733', '#fff');
    const part = Math.min(1, (performance.now() - this.#movedAt) / 900);
    const hasLabels = this.#vehicles.size < 100 || this.scale > 60;
    Object.assign(pen, {font: 'bold 10px system-ui, sans-serif', textAlign: 'center', textBaseline: 'middle'});
    for (const {from, to, route, route_id} of this.#vehicles.values()) {
      const at = from.map((start, i) => start + part * (to[i] - start));
      dot(at, hasLabels ? 10 : 3.5, routeColours[this.colours.get(route_id) ?? 0], '#fff');
      if (hasLabels) Object.assign(pen, {fillStyle: '#fff'}).fillText(route.slice(0, 4), ...this.#onScreen(at), 18);
    }
    if (part < 1) this.redraw();
  }
}
