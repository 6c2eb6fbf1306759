//! `hullcast adapters`: lists the graphics adapters, and tests each.

use std::io::Write;

use hullcast::Adapter;

use crate::tell;

pub fn run() -> anyhow::Result<()> {
    let adapters: Vec<Adapter> = hullcast::adapters();
    if adapters.is_empty() {
        tell(format_args!("No graphics adapter was found. The cpu back end needs none."));
    }
    let mut out = std::io::stdout().lock();
    Ok(adapters.iter().try_for_each(|adapter| describe(adapter, &mut out))?)
}

pub fn describe(adapter: &Adapter, out: &mut impl Write) -> std::io::Result<()> {
    let Adapter { name, kind, api, driver, .. } = adapter;
    writeln!(out, "{kind:10}  {api:6}  {name}  ({driver})")?;
    writeln!(out, "    buffers      up to {} MiB", adapter.max_buffer_size >> 20)?;
    writeln!(out, "    ray queries  {}", if adapter.has_ray_queries { "yes" } else { "no" })?;
    match adapter.self_test() {
        Ok(exactness) => writeln!(out, "    self-test    passed, with {exactness}"),
        Err(error) => writeln!(out, "    self-test    {error}"),
    }
}
