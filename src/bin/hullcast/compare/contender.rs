//! The processors that are compared.

use std::fmt::{Display, Formatter};

use hullcast::demo::MAX_THREADS;
use hullcast::{Adapter, AdapterKind, Backend, Settings};
use sysinfo::{Cpu, CpuRefreshKind, RefreshKind, System};

#[derive(Clone)]
pub struct Contender {
    pub settings: Settings,
    pub adapter: Option<Adapter>,
}

impl Contender {
    pub fn is_cpu(&self) -> bool {
        self.settings.backend == Backend::Cpu
    }

    pub fn is_software(&self) -> bool {
        self.adapter.as_ref().is_some_and(|adapter| adapter.kind == AdapterKind::Software)
    }
}

/// A name that is short enough for a column.
impl Display for Contender {
    fn fmt(&self, out: &mut Formatter<'_>) -> std::fmt::Result {
        let Settings { backend, adapter, threads, .. } = &self.settings;
        out.pad(&match threads {
            _ if self.is_software() => format!("{backend} {adapter}, software"),
            _ if !self.is_cpu() => format!("{backend} {adapter}"),
            1 => format!("{backend}, 1 thread"),
            _ => format!("{backend}, {threads} threads"),
        })
    }
}

/// All cores come first, and the others' bits are compared with theirs.
pub fn all() -> Vec<Contender> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let contender = |backend: Backend, threads: usize, adapter: Option<(usize, &Adapter)>| {
        let mut settings = Settings::on(backend);
        (settings.threads, settings.adapter) = (threads, adapter.unzip().0.unwrap_or(0));
        Contender { settings, adapter: adapter.unzip().1.cloned() }
    };
    let mut all = vec![contender(Backend::Cpu, cores, None)];
    all.extend((cores > 1).then(|| contender(Backend::Cpu, 1, None)));
    for found in hullcast::adapters().iter().enumerate() {
        all.push(contender(Backend::Gpu, cores, Some(found)));
        all.extend(found.1.has_ray_queries.then(|| contender(Backend::Rt, cores, Some(found))));
    }
    all
}

pub fn processor() -> String {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand = system.cpus().first().map(Cpu::brand).map(str::trim);
    brand.filter(|brand| !brand.is_empty()).unwrap_or(std::env::consts::ARCH).to_owned()
}
