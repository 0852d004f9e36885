import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import {enterNewFolder, installed, report, serve, writeLine, writeReports} from './harness.mjs';

const executablePath = process.env.PATH.split(':').map(folder => `${folder}/chromium`).find(fs.existsSync);
const noon = Date.parse('2025-03-03T12:00:00Z') / 1000, markup = '<img src=x onerror=alert(1)> Square';

for (const width of [1200, 360]) {
  test(`a rider finds a stop, ${width} pixels wide`, {skip: !executablePath && 'chromium is not on PATH'}, async t => {
    enterNewFolder(t);
    writeLine(noon, {names: ['A', 'B', 'C', markup, markup]});
    writeReports([0, 0.4, 0.8, 1.2].map((stops, i) => report(noon + 40 * i, stops)));
    await using server = await serve('--gtfs gtfs --replay positions.csv --speed 1e9');
    await server.health(health => health.source === 'replay, ended');
    await using browser = await installed('playwright-core').chromium.launch({executablePath});
    const page = await browser.newPage({viewport: {width, height: 800}}), faults = [];
    page.on('pageerror', fault => faults.push(fault));
    page.on('console', line => faults.push(line.text()));
    page.on('request', request => request.url().startsWith(server.url) || faults.push(request.url()));
    await page.goto(server.url);
    await page.getByText('1 vehicle is being forecast at 12:02.').waitFor();
    await page.getByRole('searchbox').fill('square');
    await page.getByRole('button', {name: 's/3'}).click();
    await page.getByRole('heading', {name: `${markup} (s/3)`}).waitFor();
    assert.match(await page.locator('#board tr').nth(1).innerText(), /^R\s+<img.*Square\s+12:04\s+3 min\s+\d–\d min$/);
    assert.equal(await page.locator('img').count(), 0);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    assert.ok(await page.locator('canvas').evaluate(
        canvas => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)));
    assert.deepEqual(faults, []);
  });
}
