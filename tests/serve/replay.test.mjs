import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import {checkRules, enterNewFolder, report, rowsOf, serve, simulateBuses, tripcast, until, writeLine, writeReports} from './harness.mjs';

const ended = server => server.health(health => health.source === 'replay, ended' && health);
const seconds = text => Date.parse(text) / 1000;
const noon = seconds('2025-03-03T12:00:00Z');
const passagesIn = file => rowsOf(file).filter(row => row.known_at).map(row => `${row.trip_id} ${row.stop_sequence} ${row.known_at}`);

test('a replay gives the forecasts of eta predict, in a feed that obeys the rules', async t => {
  enterNewFolder(t);
  simulateBuses(2, 1);
  tripcast('eta arrivals positions.parquet --gtfs gtfs --out arrivals.csv');
  tripcast('eta fit arrivals.csv --gtfs gtfs --method linear --out model');
  tripcast('eta predict model arrivals.csv --from 2025-03-03T05:45:00Z --out forecasts.csv');
  const forecasts = rowsOf('forecasts.csv'), {issued_at} = forecasts[0];
  await using server = await serve(`model --gtfs gtfs --replay positions.parquet --speed 1e9 --to ${issued_at}`);
  const health = await ended(server);
  assert.equal(health.status, 'ok');
  assert.ok(health.accuracy[0].mean_error_seconds < health.accuracy[3].mean_error_seconds);
  const updates = await server.feed('trip-updates.pb');
  checkRules(updates, await server.feed('vehicle-positions.pb'));
  for (const row of forecasts.filter(row => row.issued_at === issued_at)) {
    const {arrival} = updates.entity.find(one => one.tripUpdate.trip.tripId === row.trip_id)
        .tripUpdate.stopTimeUpdate.find(stop => stop.stopSequence === Number(row.stop_sequence));
    assert.deepEqual([arrival.time, arrival.uncertainty], [seconds(row.arrival), seconds(row.high) - seconds(row.low)]);
  }
  assert.match(await (await fetch(`${server.url}metrics`)).text(), /^tripcast_error_seconds\{horizon_minutes="5"\} \d/m);
  for (const path of Object.keys((await server.json('openapi.json')).paths).filter(path => path !== '/positions'))
    assert.equal((await fetch(server.url + path.slice(1).replace('{stop_id}', 'S1-3').replace('{trip_id}', 'T1-0'))).status, 200);
});

test('after kill -9 it goes on, and its files lack nothing and repeat nothing', async t => {
  enterNewFolder(t);
  simulateBuses(1, 1);
  const line = '--gtfs gtfs --replay positions.parquet --data live', file = 'live/arrivals-2025-03-03.csv';
  await using first = await serve(`${line} --speed 1e9 --to ${noon}`);
  await ended(first);
  await assert.rejects(serve(line), /another server is writing/);
  await first.kill();
  fs.appendFileSync(file, '2025-03-03,T1-');
  await using second = await serve(`${line} --speed 1e9`);
  assert.ok((await second.json('health')).vehicles > 0);
  await ended(second);
  await using unbroken = await serve(`${line}-unbroken --speed 1e9`);
  await ended(unbroken);
  assert.deepEqual(passagesIn(file).sort(), passagesIn(file.replace('live', 'live-unbroken')).sort());
  tripcast('eta arrivals positions.parquet --gtfs gtfs --out arrivals.csv');
  assert.ok(new Set(passagesIn(file)).isSupersetOf(new Set(passagesIn('arrivals.csv'))));
  assert.equal(tripcast(`eta fit ${file} --gtfs gtfs --method history --out model`).links, 58);
});

async function outlookAt(time, path) {
  await using server = await serve(`--gtfs gtfs --replay positions.csv --speed 1e9 --to ${time}`);
  await ended(server);
  checkRules(await server.feed('trip-updates.pb'), await server.feed('vehicle-positions.pb'));
  return await (path.endsWith('.pb') ? server.feed(path) : server.json(path));
}

test('a bus that is held up between stops is later, on its next trip too, and then expires', async t => {
  enterNewFolder(t);
  writeLine(noon);
  writeReports([0, 0.4, 0.8, 1.2, 1.5, 1.5, 1.5, 1.5, 1.5, 1.5].map((stops, i) => report(noon + 40 * i, stops)));
  const [moving, held] = [await outlookAt(noon + 160, 'stops/s%2F3'), await outlookAt(noon + 360, 'stops/s%2F3')];
  assert.deepEqual(held.arrivals.map(one => one.trip_id), ['out', 'back']);
  assert.ok(Math.abs(moving.arrivals[0].arrival - (noon + 300)) < 20);
  assert.equal(held.arrivals[0].arrival - moving.arrivals[0].arrival, 200);
  assert.ok(held.arrivals[1].arrival > held.arrivals[1].scheduled + 150);
  assert.equal((await outlookAt(noon + 460, 'trip-updates.pb')).entity.length, 0);
});

test('a stop that is passed early stays in the feed until it is due', async t => {
  enterNewFolder(t);
  writeLine(noon);
  writeReports([0, 0.6, 1.2, 1.8, 2.4].map((stops, i) => report(noon + 30 * i, stops)));
  const stops = (await outlookAt(noon + 120, 'trip-updates.pb')).entity[0].tripUpdate.stopTimeUpdate;
  assert.deepEqual(stops.map(stop => [stop.stopSequence, stop.arrival.uncertainty > 0]), [[3, false], [4, true], [5, true]]);
});

test('a run with only a headway is unscheduled, has a start and has no delay', async t => {
  enterNewFolder(t);
  writeLine(noon, {isFrequent: true});
  writeReports([0, 0.4, 0.8].map((stops, i) => report(noon + 40 * i, stops)));
  const [{tripUpdate: {trip, stopTimeUpdate}}] = (await outlookAt(noon + 80, 'trip-updates.pb')).entity;
  assert.deepEqual([trip.scheduleRelationship, trip.startTime, stopTimeUpdate[0].arrival.delay], ['UNSCHEDULED', '12:00:00', undefined]);
});

test('a new feed or model is taken up without dropping a request, and a bad one is not', async t => {
  enterNewFolder(t);
  simulateBuses(1, 1);
  tripcast('eta arrivals positions.parquet --gtfs gtfs --out arrivals.csv');
  tripcast('eta fit arrivals.csv --gtfs gtfs --method history --out model');
  await using server = await serve(`model --gtfs gtfs --replay positions.parquet --from ${noon} --speed 20`);
  await server.health(health => health.vehicles > 0);
  const board = async () => {
    const answer = await server.json('stops/S1-20');
    assert.ok(answer.arrivals.length > 0);
    return answer;
  };
  const stops = fs.readFileSync('gtfs/stops.txt', 'utf8');
  fs.writeFileSync('model', 'junk');
  fs.writeFileSync('gtfs/stops.txt', 'junk');
  await until(async () => await board() && (await server.json('health')).problems.length === 2);
  tripcast('eta fit arrivals.csv --timezone Europe/Berlin --method linear --out model');
  fs.writeFileSync('gtfs/stops.txt', stops.replace('Stop 1-20', 'Renamed'));
  await until(async () => (await board()).name === 'Renamed');
  await server.health(health => health.method === 'linear' && health.status === 'ok');
});
