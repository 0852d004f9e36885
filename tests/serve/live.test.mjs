import assert from 'node:assert/strict';
import {once} from 'node:events';
import http from 'node:http';
import net from 'node:net';
import test from 'node:test';
import {FeedMessage, enterNewFolder, report, serve, until, writeLine} from './harness.mjs';

const now = () => Math.floor(Date.now() / 1000);
const withToken = {TRIPCAST_POST_TOKEN: 'open-sesame'};
const post = (server, body, token = 'open-sesame', type = 'application/json') =>
  fetch(`${server.url}positions`, {method: 'POST', headers: {authorization: `Bearer ${token}`, 'content-type': type}, body});
const message = timestamp => FeedMessage.encode({
  header: {gtfsRealtimeVersion: '2.0', timestamp},
  entity: [{id: '1', vehicle: {trip: {tripId: 'out'}, vehicle: {id: 'bus'}, position: {latitude: 50.002, longitude: 8}}}],
}).finish();

test('no upstream stops the server, health says what is wrong, and keys stay secret', async t => {
  enterNewFolder(t);
  writeLine(now() - 40);
  let behave = (request, response) => response.end(request.headers['x-key'] === 'hush' ? message(now()) : '');
  const sound = behave, upstream = http.createServer((...both) => behave(...both)).listen(0, '127.0.0.1');
  await once(upstream, 'listening');
  t.after(() => (upstream.close(), upstream.closeAllConnections()));
  await using server = await serve(`--gtfs gtfs --poll 1 --feed http://127.0.0.1:${upstream.address().port}/?key=hush`,
                                   {TRIPCAST_FEED_HEADERS: 'X-Key: hush'});
  await server.health(health => health.vehicles === 1);
  assert.equal((await post(server, '[]', '')).status, 403);
  for (const [words, how] of Object.entries({
    'not a GTFS-Realtime message': (_, response) => response.end('<html>'),
    'status 500': (_, response) => response.writeHead(500).end(),
    'redirects': (_, response) => response.writeHead(302, {location: '/elsewhere'}).end(),
    'over 64 MB': (_, response) => response.end(Buffer.alloc(65 << 20)),
    'too slow': (_, response) => response.write(' '),
    'is down': request => request.socket.destroy(),
    'stale': (_, response) => response.end(message(now() - 600)),
    'from the future': (_, response) => response.end(message(now() + 3600)),
  })) {
    behave = how;
    await server.health(health => health.problems.join().includes(words));
  }
  behave = sound;
  await server.health(health => health.status === 'ok');
  assert.doesNotMatch(server.said, /hush/);
});

test('posting needs the token, and has limits', async t => {
  enterNewFolder(t);
  writeLine(now() - 40);
  await using server = await serve('--gtfs gtfs --max-vehicles 2', withToken);
  assert.match(server.url, /^http:\/\/127\.0\.0\.1:/);
  assert.equal((await post(server, '[]', 'open-sesam')).status, 403);
  assert.equal((await post(server, '[{"vehicle_id": 1}]')).status, 400);
  assert.equal((await post(server, ' '.repeat(17 << 20))).status, 413);
  assert.equal((await post(server, message(now() - 30), undefined, 'application/x-protobuf')).status, 202);
  const unordered = [report(now(), 1.3), report(now() - 15, 0.8), report(now(), 0, 'second'), report(now(), 0, 'third')];
  assert.equal((await post(server, JSON.stringify(unordered))).status, 202);
  await server.health(({positions}) => positions.matched === 4 && positions['too many vehicles'] === 1);
  const {runs} = await server.json('trips/out');
  assert.deepEqual(runs.map(run => [run.vehicle_id, run.stops[0].name]), [['bus', 'C']]);
  await server.kill();
  await using again = await serve('--gtfs gtfs', withToken);
  assert.equal((await again.json('trips/out')).runs[0].vehicle_id, 'bus');
});

test('slow clients cannot starve the others', async t => {
  enterNewFolder(t);
  writeLine(now());
  await using server = await serve('--gtfs gtfs --max-connections 20', withToken);
  const slow = Array.from({length: 60}, () => net.connect(new URL(server.url).port, '127.0.0.1').on('error', () => {}).resume());
  t.after(() => slow.forEach(socket => socket.destroy()));
  slow.forEach(socket => socket.write('GET /health HTTP/1.1\r\nHo'));
  await until(() => slow.filter(socket => socket.destroyed).length === 40);
  assert.equal((await server.json('health')).status, 'ok');
});
