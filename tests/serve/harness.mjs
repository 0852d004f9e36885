// Starts servers on loopback, in folders of their own, and checks feeds by the validator's rules for producers.
import assert from 'node:assert/strict';
import {execFileSync, spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import {createRequire} from 'node:module';
import os from 'node:os';
import {setTimeout as sleep} from 'node:timers/promises';

const build = process.env.TRIPCAST_BUILD;
const threads = process.env.TRIPCAST_TEST_THREADS ? ['--threads', process.env.TRIPCAST_TEST_THREADS] : [];
export const installed = createRequire(`${build}/node/`);
export const {FeedMessage} = installed('gtfs-realtime-bindings').transit_realtime;

export function enterNewFolder(test) {
  const folder = fs.mkdtempDisposableSync(`${os.tmpdir()}/tripcast-test-`);
  process.chdir(folder.path);
  test.after(() => (process.chdir('/'), folder.remove()));
}

export const simulateBuses = (routes, days) => execFileSync(`${build}/bin/tripcast_simulate`, ['buses', '.', routes, days]);
export const tripcast = line =>
  JSON.parse(execFileSync(`${build}/bin/tripcast`, [...line.split(' '), ...threads, '--json'], {stdio: 'pipe'}));

export function rowsOf(file) {
  const [header, ...lines] = fs.readFileSync(file, 'utf8').trim().split('\n').map(line => line.split(','));
  return lines.map(cells => Object.fromEntries(cells.map((cell, i) => [header[i], cell])));
}

export async function until(holds) {
  for (let tries = 0; tries < 2400; ++tries, await sleep(25)) {
    const value = await holds();
    if (value) return value;
  }
  assert.fail(`never held: ${holds}`);
}

export async function serve(line, env = {}) {
  const child = spawn(`${build}/bin/tripcast`, ['eta', 'serve', ...line.split(' '), '--port', '0', ...threads],
                      {env: {...process.env, no_proxy: '127.0.0.1', ...env}});
  const ended = once(child, 'close');
  const server = {
    said: '',
    json: async path => (await fetch(server.url + path)).json(),
    feed: async path => FeedMessage.toObject(FeedMessage.decode(await (await fetch(server.url + path)).bytes()),
                                             {longs: Number, enums: String, arrays: true}),
    health: holds => until(async () => holds(await server.json('health'))),
    kill: () => (child.kill('SIGKILL'), ended),
    async [Symbol.asyncDispose]() {
      if (child.kill('SIGINT')) await ended;
      assert.ok(child.signalCode === 'SIGKILL' || child.exitCode === 0, server.said);
    },
  };
  child.stderr.on('data', text => server.said += text);
  await until(() => server.said.includes('serving on') || child.exitCode !== null);
  server.url = server.said.match(/serving on (\S+)/)?.[1] ?? assert.fail(server.said);
  return server;
}

export function checkRules(updates, positions, folder = 'gtfs') {
  const trips = new Map(rowsOf(`${folder}/trips.txt`).map(row => [row.trip_id, row]));
  const calls = new Map(rowsOf(`${folder}/stop_times.txt`).map(row => [`${row.trip_id} ${row.stop_sequence}`, row.stop_id]));
  const areDistinct = values => assert.equal(new Set(values).size, values.length);
  for (const {header, entity} of [updates, positions]) {
    assert.deepEqual([header.gtfsRealtimeVersion, header.incrementality], ['2.0', 'FULL_DATASET']);
    areDistinct(entity.map(one => one.id));
    for (const one of entity) {
      const {trip, timestamp, vehicle} = one.tripUpdate ?? one.vehicle;
      assert.equal(trip.routeId, trips.get(trip.tripId).route_id);
      assert.equal(String(trip.directionId ?? ''), trips.get(trip.tripId).direction_id ?? '');
      assert.match(trip.startDate, /^\d{8}$/);
      assert.ok(trip.scheduleRelationship && !one.isDeleted);
      assert.ok(timestamp <= header.timestamp && (!vehicle || timestamp >= header.timestamp - 90));
    }
  }
  const tripOf = new Map(positions.entity.map(({vehicle}) => [vehicle.vehicle.id, vehicle.trip.tripId]));
  areDistinct(positions.entity.map(({vehicle}) => vehicle.vehicle.id));
  areDistinct(updates.entity.map(({tripUpdate}) => JSON.stringify(tripUpdate.trip)));
  for (const {tripUpdate: {trip, vehicle, stopTimeUpdate: stops}} of updates.entity) {
    assert.ok(stops.length > 0);
    if (tripOf.has(vehicle?.id)) assert.equal(trips.get(tripOf.get(vehicle.id)).block_id, trips.get(trip.tripId).block_id);
    const events = stops.map(stop => stop.arrival ?? stop.departure);
    stops.forEach((stop, i) => {
      assert.equal(stop.stopId, calls.get(`${trip.tripId} ${stop.stopSequence}`));
      assert.equal(stop.scheduleRelationship, trip.scheduleRelationship);
      assert.ok(events[i].uncertainty === 0 || events[i].time > updates.header.timestamp);
      if (i > 0) assert.ok(stop.stopSequence > stops[i - 1].stopSequence && events[i].time > events[i - 1].time);
    });
  }
}

// One line of five stops, 500 m apart, and trips `out` and `back` of one block. `out` is due to leave at `start`.
export function writeLine(start, {names = ['A', 'B', 'C', 'D', 'E'], isFrequent = false} = {}) {
  const clock = seconds => [seconds / 3600, seconds / 60 % 60, seconds % 60].map(part => `${Math.floor(part)}`.padStart(2, '0')).join(':');
  const calls = (trip, after, stops) => stops.map((stop, i) => {
    const time = clock(start % 86400 + after + 100 * i);
    return `${trip},${time},${time},s/${stop},${i + 1}`;
  });
  const files = {
    agency: ['agency_name,agency_timezone', 'Test,Etc/UTC'],
    calendar: ['service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date', 'S,1,1,1,1,1,1,1,20200101,20991231'],
    routes: ['route_id,route_short_name', 'r,R'],
    stops: ['stop_id,stop_name,stop_lat,stop_lon', ...names.map((name, i) => `s/${i},${name},${50 + i * 0.0045},8`)],
    trips: ['route_id,service_id,trip_id,block_id', 'r,S,out,b', 'r,S,back,b'],
    stop_times: ['trip_id,arrival_time,departure_time,stop_id,stop_sequence', ...calls('out', 0, [0, 1, 2, 3, 4]), ...calls('back', 420, [4, 3, 2, 1, 0])],
    ...isFrequent && {frequencies: ['trip_id,start_time,end_time,headway_secs', 'out,00:00:00,24:00:00,600']},
  };
  fs.mkdirSync('gtfs', {recursive: true});
  for (const [name, lines] of Object.entries(files)) fs.writeFileSync(`gtfs/${name}.txt`, `${lines.join('\n')}\n`);
}

// A report from `stops` stops along that line.
export const report = (timestamp, stops, vehicle_id = 'bus') =>
  ({timestamp, vehicle_id, trip_id: 'out', latitude: 50 + stops * 0.0045, longitude: 8});

export const writeReports = reports =>
  fs.writeFileSync('positions.csv', [Object.keys(reports[0]), ...reports.map(Object.values)].join('\n'));
