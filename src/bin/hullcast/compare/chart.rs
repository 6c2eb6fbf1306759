//! The findings as an SVG chart, with a panel for each task.

use std::ops::Range;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::findings::{Findings, Row};
use super::track::Task;

const PANEL: (u32, u32) = (480, 340);
const LINE_HEIGHT: u32 = 20;
const FONT: (&str, u32) = ("sans-serif", 17);

/// Colours that are told apart with any kind of colour vision.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(86, 180, 233),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub fn svg(findings: &Findings) -> Result<String> {
    let notes = findings.hardware().into_iter().chain(findings.faults());
    let keys = (findings.contenders.iter().zip(COLOURS.into_iter().cycle()))
        .map(|(contender, colour)| (format!("● {contender}"), colour));
    let head: Vec<(String, RGBColor)> = notes.map(|note| (note, BLACK)).chain(keys).collect();
    let (head_height, rows): (u32, usize) =
        ((head.len() as u32 + 1) * LINE_HEIGHT, findings.tasks.len().div_ceil(2));

    let mut text: String = String::new();
    {
        let size = (2 * PANEL.0, head_height + rows as u32 * PANEL.1);
        let page = SVGBackend::with_string(&mut text, size).into_drawing_area();
        page.fill(&WHITE)?;
        for ((line, colour), number) in head.iter().zip(0..) {
            let style = FONT.into_font().color(colour);
            page.draw_text(&printable(line), &style, (16, 10 + number * LINE_HEIGHT as i32))?;
        }
        let panels = page.split_vertically(head_height).1.split_evenly((rows, 2));
        for (panel, &task) in panels.iter().zip(&findings.tasks) {
            draw_panel(findings, task, panel)?;
        }
        page.present()?;
    }
    Ok(text)
}

/// Drivers choose their own names. plotters escapes markup, but XML has no way to write control
/// characters.
fn printable(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

fn draw_panel(findings: &Findings, task: Task, panel: &Area) -> Result<()> {
    let point = |row: &Row| (row.size as f64, row.nanoseconds_each());
    let rows = findings.rows.iter().filter(|row| row.task == task);
    let (sizes, times): (Vec<f64>, Vec<f64>) = rows.map(point).unzip();
    let whole = |number: &f64| format!("{number:.0}");
    let mut chart = ChartBuilder::on(panel)
        .caption(task.to_string(), ("sans-serif", 22))
        .margin(14)
        .margin_right(40)
        .x_label_area_size(40)
        .y_label_area_size(66)
        .build_cartesian_2d(decades(&sizes).log_scale(), decades(&times).log_scale())?;
    chart
        .configure_mesh()
        .x_desc("requests in a batch")
        .y_desc("ns for each")
        .label_style(FONT)
        .x_labels(6)
        .y_labels(6)
        .x_label_formatter(&whole)
        .y_label_formatter(&whole)
        .draw()?;
    for (place, colour) in (0..findings.contenders.len()).zip(COLOURS.into_iter().cycle()) {
        let style = colour.filled().stroke_width(2);
        chart.draw_series(
            LineSeries::new(findings.of(place, task).map(point), style).point_size(3),
        )?;
    }
    Ok(())
}

/// The range of an axis, from one power of ten to another.
fn decades(numbers: &[f64]) -> Range<f64> {
    let low = numbers.iter().copied().reduce(f64::min).unwrap_or(1.0).log10().floor();
    let high = numbers.iter().copied().fold(1.0, f64::max).log10().ceil().max(low + 1.0);
    10_f64.powf(low)..10_f64.powf(high)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        let mut findings = Findings::new(Vec::new(), Vec::new(), Vec::new());
        findings.processor = "</text><b>\"R&D\"\0\u{1b}é".to_owned();
        let chart = svg(&findings).unwrap();
        assert!(chart.contains("&lt;/text&gt;&lt;b&gt;&quot;R&amp;D&quot;  é"), "{chart}");
    }
}
