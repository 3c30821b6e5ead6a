//! A scene in words, for a report.

use super::Scene;
use crate::exec::{Argument, Machine};

impl Scene<'_> {
    /// A value in words. The caller's objects are numbered.
    pub fn show(&self, side: usize, machine: &Machine, value: &Argument) -> String {
        machine.show(value, &|origin| {
            let (index, _, region) =
                self.region_of(side, origin).filter(|(.., region)| region.global.is_none())?;
            Some((format!("object{}", index + 1), region.address))
        })
    }

    /// The arguments and the start of each region, as lines for a report. Nothing has run yet.
    pub fn describe(&self, machine: &Machine, args: &[Argument]) -> Vec<String> {
        let module = &machine.program.module;
        let mut lines = Vec::new();
        for (param, arg) in
            self.subject.header.params.iter().zip(args).filter(|_| !self.input.is_program)
        {
            let mut name = String::from("%");
            crate::text::Printer::new(module).name(param.name, &mut name);
            lines.push(format!("{name} = {}", self.show(0, machine, arg)));
        }
        for (index, region) in self.regions.values().enumerate().take(8) {
            let Some(origin) = region.origins[0] else { continue };
            let name = region
                .global
                .map_or(format!("object{}", index + 1), |name| format!("@{}", &module[name]));
            let (contents, start) =
                (machine.contents(origin), region.span.start.unsigned_abs() as usize);
            let bytes: Vec<String> = (start..contents.len())
                .take(16)
                .map(|at| format!("{:02x}", contents.byte(at).bits))
                .collect();
            let place = if region.global.is_some() {
                String::new()
            } else {
                format!(" at {:#x}", region.address)
            };
            lines.push(format!(
                "{name}: {} bytes{place}: {}{}",
                region.span.end,
                bytes.join(" "),
                if region.span.end > 16 { " …" } else { "" }
            ));
        }
        lines
    }
}
