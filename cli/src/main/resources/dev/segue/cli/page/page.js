// Draws status.json once a second. All text goes in as text nodes, never as markup.
'use strict';

const REFRESH_MILLIS = 1000;
const PLOT_SIZE = 100;

const byId = id => document.getElementById(id);
const whole = new Intl.NumberFormat('en').format;
const compact = new Intl.NumberFormat('en', {notation: 'compact', maximumFractionDigits: 1}).format;
const clock = time => new Date(time).toISOString().slice(11, 19);
const instant = time => time.replace('T', ' ').replace(/(\.\d+)?Z$/, '');
const plain = value => (typeof value === 'string' ? value : JSON.stringify(value));

function span(seconds) {
  const s = Math.round(Math.max(0, seconds));
  if (s < 60) return `${s}s`;
  if (s < 3600) return `${Math.floor(s / 60)}m ${s % 60}s`;
  if (s < 86400) return `${Math.floor(s / 3600)}h ${Math.floor(s / 60) % 60}m`;
  return `${whole(Math.floor(s / 86400))}d ${Math.floor(s / 3600) % 24}h`;
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

// Leaves what has not changed alone, so that text stays selected.
function show(id, ...children) {
  const target = byId(id);
  const next = target.cloneNode(false);
  next.append(...children);
  if (!next.isEqualNode(target)) target.replaceChildren(...next.childNodes);
}

function childBlock(child, query) {
  const draining = child.state === 'active' && child.name === query.outlook.child
      ? query.outlook.fraction : undefined;
  const fill = element('div', 'fill');
  fill.style.width = `${100 * (child.state === 'waiting' ? 0 : draining ?? 1)}%`;
  const left = query.secondsLeft === undefined ? '' : ` · ${span(query.secondsLeft)} left`;
  const phase = draining === undefined ? child.state : `${Math.floor(100 * draining)}%${left}`;
  return element('div', `child ${child.state}`,
      element('div', 'title', element('strong', '', child.name), element('span', 'phase', phase)),
      element('div', 'track', fill),
      element('span', 'quiet', `${whole(child.rows)} rows read`));
}

function timeline(sequence, query) {
  return element('div', 'timeline', ...sequence.children.flatMap((child, index) => {
    if (index === 0) return [childBlock(child, query)];
    const seam = query.status.seams.find(crossed => crossed.to === child.name);
    const marker = element('div', child.state === 'waiting' ? 'seam' : 'seam crossed',
        seam ? `seam at ${clock(seam.time)}` : 'seam');
    return [marker, childBlock(child, query)];
  }));
}

function tile(title, figure, note, className = '') {
  return element('div', 'card', element('h2', '', title),
      element('div', `figure ${className}`, figure), element('div', 'quiet', note));
}

function tiles({status, outlook, now, rowsWritten}) {
  const since = time => span((Date.parse(now) - Date.parse(time)) / 1000);
  const free = status.watermark ? `UTC, ${since(status.watermark)} behind the clock` : '';
  return [
    tile('Watermark', status.watermark ? instant(status.watermark) : 'none',
        outlook.watermarkHeldBy ? `held back by ${outlook.watermarkHeldBy}` : free),
    tile('Last batch', status.batchId < 0 ? 'none yet' : whole(status.batchId),
        status.committedAt ? `committed ${since(status.committedAt)} ago` : ''),
    tile('Written', whole(rowsWritten), 'rows in this run'),
    tile('Late', whole(status.lateRows), 'behind the watermark', status.lateRows ? 'attention' : ''),
    tile('Rejected', whole(status.malformedRows), 'malformed records', status.malformedRows ? 'attention' : ''),
  ];
}

// Batches are spaced evenly, so that a short backfill stays visible beside hours of live data.
function plot(title, samples, valueOf, format, latest = samples.length ? valueOf(samples.at(-1)) : 0) {
  const values = samples.map(valueOf);
  const peak = Math.max(0, ...values);
  const x = index => PLOT_SIZE * index / Math.max(1, samples.length - 1);
  const points = values.map((value, index) => `${x(index)},${PLOT_SIZE * (1 - 0.92 * value / (peak || 1))}`);
  const paths = points.length === 0 ? [] : [
    shape('path', {class: 'area', d: `M0,${PLOT_SIZE} L${points.join(' ')} V${PLOT_SIZE} Z`}),
    shape('path', {class: 'curve', d: `M${points[0]} L${points.join(' ')}`}),
  ];
  samples.forEach((sample, index) => {
    if (index > 0 && sample.seamsBefore !== samples[index - 1].seamsBefore) {
      paths.push(shape('path', {class: 'marker', d: `M${x(index - 0.5)},0 V${PLOT_SIZE}`}));
    }
  });
  const ends = samples.length ? [samples[0], samples.at(-1)] : [];
  return element('div', 'card plot', element('h2', '', title),
      element('div', 'ends', element('span', 'figure', format(latest)), element('span', 'quiet', `peak ${format(peak)}`)),
      shape('svg', {viewBox: `0 0 ${PLOT_SIZE} ${PLOT_SIZE}`, preserveAspectRatio: 'none', role: 'img', 'aria-label': title}, ...paths),
      element('div', 'ends quiet', ...ends.map(sample => element('span', '', `batch ${whole(sample.batchId)}`))));
}

function plots({samples, outlook}) {
  const unit = samples.at(-1)?.backlog?.unit ?? 'records';
  const rate = (sample, index) =>
    1000 * sample.rows / Math.max(1, sample.batchMillis, index > 0 ? sample.millis - samples[index - 1].millis : 0);
  return [
    plot('Rows a second', samples, rate, compact, outlook.rowsPerSecond),
    plot('Batch time', samples, sample => sample.batchMillis, millis => `${whole(millis)} ms`),
    plot(`Lag in ${unit}`, samples.filter(sample => sample.backlog?.unit === unit), sample => sample.backlog.waiting, compact),
    plot('Rows in state', samples, sample => sample.stateRows, compact),
  ];
}

function pairs(entries) {
  if (entries.length === 0) return element('span', 'quiet', 'none');
  return element('dl', '', ...entries.flatMap(([name, value]) => [element('dt', '', name), element('dd', '', value)]));
}

function seamReport(seam) {
  const counts = [['rows drained', seam.rows], ['duplicates dropped', seam.duplicatesSince],
    ['late rows dropped', seam.lateSince], ['files too late', seam.lateFiles || undefined]];
  return element('div', '', element('h2', '', `Seam: ${seam.from} → ${seam.to}`), pairs([
    ...counts.filter(([, count]) => count !== undefined).map(([name, count]) => [name, whole(count)]),
    ...(seam.watermark ? [['watermark', instant(seam.watermark)]] : []),
    ...seam.starts.map(start => [start.partition, `from offset ${whole(start.offset)}`]),
  ]));
}

function sourceReport(source) {
  const place = source.offset === undefined ? [] : [['offset', plain(source.offset)]];
  return element('div', '', element('h2', '', `Source: ${source.description.replaceAll('`', '')}`), pairs([
    ...place,
    ['lag', `${whole(source.lag)} ${source.lagUnit}`],
    ...source.partitions.map(each => [each.partition, `offset ${whole(each.offset)}, lag ${whole(each.lag)}`]),
  ]));
}

function warningItem({message, count, lastAt}) {
  const times = count > 1 ? `${whole(count)} times, last at ` : '';
  return element('li', '', ...(lastAt ? [element('span', 'when', times + clock(lastAt))] : []), message);
}

function showState(state) {
  byId('state').className = `badge ${state}`;
  show('state', state);
}

function render(query) {
  const {status} = query;
  const warnings = [...status.gaps.map(message => ({message})), ...query.warnings];
  const sequences = status.sequences.filter(sequence => sequence.children.length > 1
      || (query.outlook.fraction !== undefined && sequence.children[0].name === query.outlook.child));
  document.title = `${status.name} · Segue`;
  byId('main').hidden = false;
  byId('failure').hidden = !query.failure;
  byId('outage').hidden = !query.outage;
  byId('timelines').hidden = sequences.length === 0;
  byId('warnings-card').hidden = warnings.length === 0;
  showState(query.state);
  show('name', status.name);
  show('activity', query.activity);
  show('failure', query.failure ?? '');
  show('outage', query.outage ?? '');
  show('timelines', ...sequences.map(sequence => timeline(sequence, query)));
  drawGraph(status);
  show('tiles', ...tiles(query));
  show('plots', ...plots(query));
  show('warnings', ...warnings.map(warningItem));
  show('plan', query.plan);
  show('sources', ...status.sources.map(sourceReport));
  show('variables', pairs(Object.entries(status.variables).map(([name, value]) => [`$${name}`, plain(value)])));
  show('seams', ...status.seams.map(seamReport));
}

async function refresh() {
  try {
    const queries = await (await fetch('status.json')).json();
    show('queries', ...queries.map(query => element('option', '', query.status.name)));
    byId('queries').hidden = queries.length < 2;
    if (queries.length > 0) render(queries[Math.max(0, byId('queries').selectedIndex)]);
  } catch (error) {
    console.error(error);
    showState('disconnected');
    show('activity', 'The query has ended, or cannot be reached. These are its last figures.');
  }
  setTimeout(refresh, REFRESH_MILLIS);
}

refresh();
