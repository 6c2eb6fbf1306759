//! Draws each run beside the measurements of real people.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

/// Persons a square metre, and metres a second, in Forschungszentrum Jülich's corridor.
const REAL_SPEEDS: [(f32, f32); 3] = [(0.5, 1.31), (1.6, 0.97), (2.4, 0.40)];

/// The widths of its exits, and the persons that they passed for each metre and second.
const REAL_FLOWS: [(f32, f32); 2] = [(0.95, 1.6), (1.8, 1.9)];

const OURS: RGBColor = RGBColor(20, 90, 200);
const REAL: RGBColor = RGBColor(230, 120, 20);

struct Panel<'a> {
    title: &'a str,
    axes: [(&'a str, Range<f32>); 2],
    /// The corners of the boxes in which real people lie.
    real: Vec<[(f32, f32); 2]>,
    runs: &'a [[f32; 2]],
}

pub fn draw(path: &Path, speeds: &[[f32; 2]], flows: &[[f32; 2]]) -> Result<()> {
    let page = SVGBackend::new(path, (860, 340)).into_drawing_area();
    page.fill(&WHITE)?;
    let (left, right) = page.split_horizontally(430);
    let corridor = Panel {
        title: "Speed in a corridor",
        axes: [("persons a square metre", 0.0..2.8), ("metres a second", 0.0..1.6)],
        real: REAL_SPEEDS.map(|(x, y)| [(x - 0.12, y - 0.03), (x + 0.12, y + 0.03)]).into(),
        runs: speeds,
    };
    let door = Panel {
        title: "Flow through a door",
        axes: [("width in metres", 0.6..2.7), ("persons a metre and second", 0.0..2.5)],
        real: vec![REAL_FLOWS],
        runs: flows,
    };
    corridor.draw(&left)?;
    door.draw(&right)?;
    Ok(page.present()?)
}

impl Panel<'_> {
    fn draw(self, area: &DrawingArea<SVGBackend, Shift>) -> Result<()> {
        let [(across, width), (up, height)] = self.axes;
        let mut chart = ChartBuilder::on(area)
            .caption(self.title, ("sans-serif", 20))
            .margin(12)
            .x_label_area_size(40)
            .y_label_area_size(48)
            .build_cartesian_2d(width, height)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .x_labels(7)
            .y_labels(6)
            .label_style(("sans-serif", 15))
            .x_desc(across)
            .y_desc(up)
            .draw()?;
        let real = REAL.mix(0.6).filled();
        chart
            .draw_series(self.real.into_iter().map(|corners| Rectangle::new(corners, real)))?
            .label("real people")
            .legend(move |(x, y)| Rectangle::new([(x, y - 4), (x + 12, y + 4)], real));
        let ours = OURS.mix(0.6).filled();
        chart
            .draw_series(self.runs.iter().map(|&[x, y]| Circle::new((x, y), 3, ours)))?
            .label("one run of hullcast")
            .legend(move |(x, y)| Circle::new((x + 6, y), 3, ours));
        let mut legend = chart.configure_series_labels();
        Ok(legend
            .position(SeriesLabelPosition::LowerLeft)
            .label_font(("sans-serif", 15))
            .background_style(WHITE)
            .draw()?)
    }
}
