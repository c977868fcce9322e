//! Errors and tests by turn, as inline SVG. Each has a chart of its own, since their scales differ.

use super::facts::Point;

const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 130.0;
const LEFT: f64 = 40.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = HEIGHT - 20.0;

pub fn of(points: &[Point]) -> String {
    let errors = bars("errors", "Errors", points, |point| Some(point.errors as u64));
    let has_tests = points.iter().any(|point| point.tests.is_some());
    errors + &if has_tests { bars("tests", "Tests run", points, |point| point.tests) } else { String::new() }
}

fn bars(class: &str, name: &str, points: &[Point], value: fn(&Point) -> Option<u64>) -> String {
    let highest = points.iter().filter_map(value).max().unwrap_or(0).max(1);
    let step = (WIDTH - LEFT) / points.len().max(8) as f64;
    let label = |x: f64, y: f64, anchor: &str, words: String| {
        format!("<text x=\"{x:.1}\" y=\"{y}\" text-anchor=\"{anchor}\">{words}</text>")
    };
    let mut parts = vec![
        format!("<svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" aria-label=\"{name} by turn\">"),
        label(LEFT, 14.0, "start", name.to_owned()),
        label(LEFT - 6.0, TOP + 4.0, "end", highest.to_string()),
        label(LEFT - 6.0, BOTTOM, "end", "0".to_owned()),
        format!("<path d=\"M{LEFT} {TOP}H{WIDTH}M{LEFT} {BOTTOM}H{WIDTH}\"/>"),
    ];
    for (at, point) in points.iter().enumerate() {
        let x = LEFT + step * at as f64;
        if at % points.len().div_ceil(12) == 0 {
            parts.push(label(x + step / 2.0, HEIGHT - 4.0, "middle", point.turn.to_string()));
        }
        if let Some(count @ 1..) = value(point) {
            let height = ((BOTTOM - TOP) * count as f64 / highest as f64).max(1.0);
            let (x, y, width) = (x + step * 0.1, BOTTOM - height, step * 0.8);
            let place = format!("x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\"");
            parts.push(format!("<rect class=\"{class}\" {place}><title>Turn {}: {count}</title></rect>", point.turn));
        }
    }
    parts.join("\n") + "\n</svg>"
}
