//! A bar for each row that has a target: how far beyond that target it is.

use crate::table::Row;

const WIDTH: f64 = 900.0;
const ROW_HEIGHT: f64 = 22.0;
const TOP: f64 = 56.0;
/// Where a result that just meets its target ends.
const TARGET_X: f64 = 520.0;
const PIXELS_PER_DOUBLING: f64 = 100.0;
const DOUBLINGS: (f64, f64) = (-1.0, 2.0);

pub fn svg(rows: &[Row]) -> String {
    let bars: Vec<_> = rows
        .iter()
        .filter_map(|row| Some((row, row.margin()?)))
        .collect();
    let bottom = TOP + ROW_HEIGHT * bars.len() as f64;
    let height = bottom + 12.0;
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13">"#
        ),
        format!(r#"<rect width="{WIDTH}" height="{height}" fill="white"/>"#),
        text(TARGET_X, 20.0, "middle", "Each result beside its target"),
    ];
    let marks = ["2× worse", "target", "2× better", "4× or more"];
    for (doublings, label) in (-1..).zip(marks) {
        let x = x_of(doublings.into());
        let stroke = if doublings == 0 { "black" } else { "#ddd" };
        lines.push(text(x, TOP - 8.0, "middle", label));
        lines.push(format!(
            r#"<path d="M{x} {TOP}V{bottom}" stroke="{stroke}"/>"#
        ));
    }
    for (index, (row, margin)) in bars.into_iter().enumerate() {
        let y = TOP + ROW_HEIGHT * index as f64 + 4.0;
        let end = x_of(margin.log2());
        let (left, width) = (end.min(TARGET_X), (end - TARGET_X).abs());
        let fill = if margin >= 1.0 { "#3b7dd8" } else { "#d9455f" };
        let figures = format!("{} ({})", row.describe_ratio(), row.target);
        lines.extend([
            text(x_of(DOUBLINGS.0) - 10.0, y + 12.0, "end", &row.work),
            format!(
                r#"<rect x="{left:.1}" y="{y}" width="{width:.1}" height="14" fill="{fill}"/>"#
            ),
            text(x_of(DOUBLINGS.1) + 10.0, y + 12.0, "start", &figures),
        ]);
    }
    lines.join("\n") + "\n</svg>\n"
}

fn x_of(doublings: f64) -> f64 {
    TARGET_X + PIXELS_PER_DOUBLING * doublings.clamp(DOUBLINGS.0, DOUBLINGS.1)
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>"#)
}
