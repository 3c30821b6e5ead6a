use irstep::{pipeline::Pipeline, text::*, trace::Trace};
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let bytes = std::fs::read(&a[1]).unwrap();
    let t0 = std::time::Instant::now();
    let text = decode(&bytes);
    let p = parse(&text);
    let ix = LineIndex::new(&text);
    for d in &p.diagnostics {
        eprintln!("{:?} {:?}: {}", d.severity, ix.position(d.span.start), d.message);
    }
    let Some(m) = p.module else { std::process::exit(2) };
    let t1 = t0.elapsed();
    let mut t = Trace::new(m);
    let t2 = t0.elapsed();
    Pipeline::parse(a.get(2).map_or("", |s| s)).unwrap().run(&mut t);
    let t3 = t0.elapsed();
    let m = t.module_at(t.last());
    for f in t.function_names() {
        for x in t.findings_at(t.last(), f) {
            eprintln!("Finding @{}: {}", &m[f], x.message);
        }
    }
    if std::env::var("R").is_ok() {
        for s in 0..=t.last() {
            for f in t.function_names() {
                for (r, x) in t.remarks_at(s, f) {
                    eprintln!("{s} {} {}: {x}", t.steps()[s].pass(), r.kind.word());
                }
            }
        }
    }
    print!("{}", print_module(&m));
    if std::env::var("T").is_ok() {
        eprintln!(
            "{t1:?} {t2:?} {t3:?} {:?} steps {} insts {}",
            t0.elapsed(),
            t.last(),
            m.functions.values().map(|f| f.inst_count()).sum::<usize>()
        );
    }
    std::process::exit(t.has_errors(t.last()) as i32);
}
