//! Height maps in PNG files.

use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, DecodingError, Transformations};

use crate::Heights;

/// The rows from the bottom up, with white at `height`.
pub fn rows(bytes: &[u8], height: f32) -> Result<Vec<Vec<f32>>, String> {
    let unreadable = |error: DecodingError| format!("it is no readable PNG: {error}");
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (width, rows) = reader.info().size();
    Heights::check_size(width as usize, rows as usize).map_err(|fault| fault.to_string())?;
    let mut pixels: Vec<u8> = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    let frame = reader.next_frame(&mut pixels).map_err(unreadable)?;

    let sample_size: usize = if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
    let colours: usize =
        if matches!(frame.color_type, ColorType::Rgb | ColorType::Rgba) { 3 } else { 1 };
    // Paint programs save grey as three equal colours. Unequal ones have no one meaning as a
    // height.
    let height_of = |pixel: &[u8]| -> Result<f32, String> {
        let grey = &pixel[..sample_size];
        if pixel.chunks(sample_size).take(colours).any(|colour| colour != grey) {
            return Err("it has colour; save the height map in shades of grey".to_owned());
        }
        // Doubling a byte makes white the same at both depths.
        let level = u16::from_be_bytes([grey[0], grey[sample_size - 1]]);
        Ok((f64::from(level) * f64::from(height) / f64::from(u16::MAX)) as f32)
    };
    let row_of = |line: &[u8]| -> Result<Vec<f32>, String> {
        line.chunks(frame.color_type.samples() * sample_size).map(height_of).collect()
    };
    pixels[..frame.buffer_size()].chunks(frame.line_size).rev().map(row_of).collect()
}
