'use strict';

const report = JSON.parse(document.getElementById('report').textContent);
const main = document.querySelector('main');

const PALETTE = ['#d55e00', '#0072b2', '#009e73', '#cc79a7', '#e69f00'];
// A system has one colour in every chart. Other series take the palette in turn.
const COLOURS = [[/^strong-unbatched$/, '#cc79a7'], [/^strong$/, '#d55e00'], [/^weak/, '#7a7f87'],
    [/^(cad|orca)/, '#0072b2'], [/^Kops/, '#9aa3b0']];

/** Strings among the children become text, never markup. */
function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

function table(title, header, rows) {
    const line = (tag, cells) => element('tr', {}, ...cells.map(cell => element(tag, {}, cell)));
    return element('div', {className: 'scroll'}, element('table', {}, element('caption', {}, title),
        line('th', header), ...rows.map(row => line('td', row))));
}

const badge = (verdict, text) => element('span', {className: 'verdict ' + verdict.replaceAll(' ', '-')}, text);
const warning = text => element('p', {className: 'warning'}, text);
const number = value => value.toLocaleString('en', {maximumSignificantDigits: 3});

/** Draws the range over runs through each point, and the value above each bar of a chart with two panels. */
const annotations = {
    id: 'annotations',
    afterDatasetsDraw(chart) {
        const pen = chart.ctx;
        pen.save();
        Object.assign(pen, {strokeStyle: '#1d2430', fillStyle: '#1d2430', lineWidth: 1, textAlign: 'center',
            textBaseline: 'bottom', font: '11px system-ui, sans-serif'});
        for (const meta of chart.getSortedVisibleDatasetMetas()) {
            const dataset = chart.data.datasets[meta.index];
            const {yScale} = meta;
            const pixel = value => value > 0 ? Math.min(yScale.getPixelForValue(value), yScale.bottom) : yScale.bottom;
            meta.data.forEach(({x}, index) => {
                const {y, low, high} = dataset.data[index];
                if (low < high) {
                    pen.stroke(new Path2D(`M${x - 3} ${pixel(low)}h6m-3 0V${pixel(high)}m-3 0h6`));
                }
                if (dataset.style === 'COUNT' || dataset.style === 'SECOND_AXIS') {
                    pen.fillText(number(y), x, pixel(high) - 2);
                }
            });
        }
        pen.restore();
    },
};

/** A canvas is transparent, which would make a saved chart unreadable on a dark page. */
const paper = {
    id: 'paper',
    beforeDraw({ctx, width, height}) {
        ctx.save();
        ctx.fillStyle = '#fff';
        ctx.fillRect(0, 0, width, height);
        ctx.restore();
    },
};

function dataset({label, style, points}, labels) {
    const colour = COLOURS.find(([pattern]) => pattern.test(label))?.[1] ?? PALETTE[labels.indexOf(label)];
    const common = {label, style, data: points, borderColor: colour, backgroundColor: colour};
    switch (style) {
        case 'LINE':
            return {...common, type: 'line', borderWidth: 2};
        case 'SECOND_AXIS':
            return {...common, type: 'bar', yAxisID: 'second', grouped: false, barPercentage: 0.5};
        case 'PUBLISHED_BAR':
            return {...common, type: 'bar', label: label + ', published', backgroundColor: '#fff', borderWidth: 2};
        default:
            return {...common, type: 'bar'};
    }
}

function draw(canvas, {title, x, y, series}, profile) {
    const axis = spec => ({type: spec.scale, title: {display: spec.title !== '', text: spec.title},
        ...(spec.scale === 'linear' ? {beginAtZero: true} : {})});
    const bars = series.some(each => each.style !== 'LINE');
    const ends = series.filter(each => each.style !== 'SECOND_AXIS').flatMap(each => each.points)
        .flatMap(point => [point.low, point.high]).filter(value => value > 0);
    const range = ends.length > 0 ? {suggestedMin: Math.min(...ends), suggestedMax: Math.max(...ends)} : {};
    const scales = {x: {...axis(x), offset: bars}, y: {...axis(y), ...range, grace: '8%'}};
    if (x.scale === 'category') {
        // The fullest series has the names in their order.
        const fullestFirst = [...series].sort((one, other) => other.points.length - one.points.length);
        scales.x.labels = [...new Set(fullestFirst.flatMap(each => each.points.map(point => point.x)))];
    }
    if (y.scale === 'logarithmic') {
        scales.y.afterBuildTicks = scale => {
            const sparsestFirst = [/^1e/, /^[125]e/, /^\de/].map(round =>
                scale.ticks.filter(tick => round.test(tick.value.toExponential())));
            scale.ticks = sparsestFirst.find(ticks => ticks.length > 3) ?? scale.ticks;
        };
        scales.y.ticks = {callback: number};
    }
    const second = series.find(each => each.style === 'SECOND_AXIS');
    if (second) {
        const max = 8 * Math.max(1, ...ends);
        // A label at the top would run into the upper panel's zero.
        Object.assign(scales.y, {min: 0.1, max, stack: 'panels',
            ticks: {callback: value => value < max / 3 ? number(value) : ''}});
        scales.second = {...axis({scale: 'linear', title: second.label}), stack: 'panels', position: 'left',
            suggestedMax: 1.15 * Math.max(0, ...second.points.map(point => point.high))};
    }
    const labels = [...new Set(series.map(each => each.label))]
        .filter(label => !COLOURS.some(([pattern]) => pattern.test(label)));
    new Chart(canvas, {
        type: bars ? 'bar' : 'line',
        data: {datasets: series.map(each => dataset(each, labels))},
        options: {animation: false, maintainAspectRatio: false, locale: 'en', scales,
            plugins: {title: {display: true, text: `${title} (profile: ${profile})`}}},
        plugins: [paper, annotations],
    });
}

function showIntroduction() {
    const {method, origins, problems, profiles} = report;
    main.append(element('p', {}, 'The experiments of Ganesan, Alagappan, Arpaci-Dusseau and Arpaci-Dusseau, "Strong '
        + 'and Efficient Consistency with Consistency-Aware Durability", ACM Transactions on Storage 17(1), 2021, and '
        + 'of Johnson and Hao, "Dacian". The first ran on five machines of 20 cores, with SSDs and a 10 Gbps network. '
        + `Figures are means over runs, with their range in brackets or as whiskers. The seed is ${method.seed}.`));
    if (method.scale !== 'full') {
        main.append(warning(`This was a ${method.scale} run, too short to warm the servers or to show a spread. `
            + 'Do not quote its figures or its verdicts.'));
    }
    if (new Set(origins.map(origin => origin.machine + origin.commit)).size > 1) {
        main.append(warning('The figures come from more than one machine or commit.'));
    }
    main.append(
        table('Profiles', ['Profile', 'Conditions'], Object.entries(profiles)),
        table('Invocations', ['Started', 'Machine', 'An fsync here', 'Commit', 'Remote ensembles'], origins.map(each =>
            [each.started, each.machine, number(each.fsyncMillis) + ' ms', each.commit,
                Object.entries(each.remotes).map(entry => entry.join('=')).join(' ') || '-'])));
    if (problems.length > 0) {
        main.append(warning('These steps failed. What they lack is measured when the run is resumed.'),
            ...problems.map(problem => element('pre', {}, problem)));
    }
}

function showSummary(experiments) {
    const profiles = Object.keys(report.profiles);
    const tally = part => {
        const verdicts = part.section.claims.map(claim => claim.verdict);
        return element('span', {}, ...[...new Set(verdicts)].sort().map(verdict =>
            badge(verdict, verdicts.filter(each => each === verdict).length + ' ' + verdict)));
    };
    main.append(table('Claims, by profile', ['Experiment', ...profiles], experiments.map(parts => [
        element('a', {href: '#' + parts[0].experiment}, parts[0].section.title),
        ...profiles.map(profile => parts.filter(part => part.profile === profile).map(tally)[0] ?? '-')])));
}

function showPart({profile, measured, wanted, section}) {
    main.append(element('h3', {}, 'Profile: ' + profile), element('p', {}, report.profiles[profile]));
    if (measured < wanted) {
        main.append(warning(`Incomplete: ${measured} of ${wanted} measurements.`));
    }
    const charts = main.appendChild(element('div', {className: 'charts'}));
    const canvases = section.charts.map(chart => element('canvas', {role: 'img', ariaLabel: chart.title}));
    charts.append(...canvases.map(canvas => element('div', {className: 'chart'}, canvas)));
    section.charts.forEach((chart, index) => draw(canvases[index], chart, profile));
    main.append(...section.tables.map(each => table(each.title, each.header, each.rows)),
        table('Claims', ['Claim', 'Published', 'Measured', 'Rule', 'Verdict', 'Why'], section.claims.map(claim =>
            [claim.statement, claim.published, claim.measured, claim.rule, badge(claim.verdict, claim.verdict),
                claim.reason])));
}

const experiments = [...new Set(report.parts.map(part => part.experiment))]
    .map(name => report.parts.filter(part => part.experiment === name));
showIntroduction();
showSummary(experiments);
for (const parts of experiments) {
    const {experiment, section} = parts[0];
    main.append(element('h2', {id: experiment}, section.title), element('p', {}, section.method));
    parts.forEach(showPart);
}
