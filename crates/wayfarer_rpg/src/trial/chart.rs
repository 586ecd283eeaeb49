//! A [`TrialReport`] as a picture.

use std::fmt::Write;

use super::{LevelReport, TrialReport};

const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 360.0;
/// The edges of the plot.
const LEFT: f64 = 56.0;
const RIGHT: f64 = WIDTH - 24.0;
const TOP: f64 = 72.0;
const BOTTOM: f64 = HEIGHT - 52.0;
const MOST_LABELS: usize = 20;

/// A line of the chart: its label, its colour, and its share at a level.
type Series = (&'static str, &'static str, fn(&LevelReport) -> Option<f64>);

const SERIES: [Series; 2] = [
    ("Fights won", "#1f6fc4", |it| Some(it.win_rate())),
    ("HP lost in a win", "#c8551b", |it| it.hp_lost),
];

impl TrialReport {
    /// A chart of the win rate and the HP lost by level, as SVG.
    pub fn to_svg(&self) -> String {
        let x = |at: usize| LEFT + (RIGHT - LEFT) * (at as f64 + 0.5) / self.levels.len() as f64;
        let y = |share: f64| BOTTOM - (BOTTOM - TOP) * share.clamp(0.0, 1.0);
        let mut svg = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>
"##
        );
        // The ids in the title are letters, digits and `_`, so they need no escaping.
        label(&mut svg, (LEFT, 26.0), "start", &self.title());
        label(
            &mut svg,
            (LEFT.midpoint(RIGHT), HEIGHT - 12.0),
            "middle",
            "Level",
        );
        for percent in [0, 25, 50, 75, 100] {
            let y = y(f64::from(percent) / 100.0);
            _ = writeln!(svg, r##"<path d="M{LEFT} {y}H{RIGHT}" stroke="#ddd"/>"##);
            label(
                &mut svg,
                (LEFT - 8.0, y + 4.0),
                "end",
                &format!("{percent}%"),
            );
        }
        for (at, row) in self
            .levels
            .iter()
            .enumerate()
            .step_by(self.levels.len().div_ceil(MOST_LABELS).max(1))
        {
            label(
                &mut svg,
                (x(at), BOTTOM + 20.0),
                "middle",
                &row.level.to_string(),
            );
        }
        for ((name, colour, share), key) in SERIES.into_iter().zip([LEFT + 4.0, LEFT + 124.0]) {
            let points: Vec<_> = self
                .levels
                .iter()
                .enumerate()
                .filter_map(|(at, row)| Some((x(at), y(share(row)?))))
                .collect();
            let line: String = points
                .iter()
                .map(|(x, y)| format!("{x:.1},{y:.1} "))
                .collect();
            _ = writeln!(
                svg,
                r#"<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>"#
            );
            for (x, y) in points.into_iter().chain([(key, 46.0)]) {
                _ = writeln!(
                    svg,
                    r#"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="{colour}"/>"#
                );
            }
            label(&mut svg, (key + 10.0, 50.0), "start", name);
        }
        svg + "</svg>\n"
    }
}

fn label(svg: &mut String, (x, y): (f64, f64), anchor: &str, text: &str) {
    _ = writeln!(
        svg,
        r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{text}</text>"#
    );
}
