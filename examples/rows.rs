//! From an edge list to one row of its table, as CSV. It needs the features `import` and `export`.
//!
//! Usage: `rows EDGES SOURCE`

use std::ops::ControlFlow;
use std::{env, error::Error, io};

use hoptable::export::{Export, Format};
use hoptable::import::EdgeList;
use hoptable::text::Input;
use hoptable::{Generator, NO_PATH, Progress, Table};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [edges, source] = &arguments[..] else { return Err("usage: rows EDGES SOURCE".into()) };

    let imported = EdgeList::new().read(Input::open(edges)?)?;
    eprintln!("{}", imported.report);

    let progress = Progress::new(|done, total| {
        eprint!("\rgenerating: {:3}%", 100 * done / total.max(1));
        ControlFlow::Continue(())
    });
    let table = Table::from_bytes(Generator::new().progress(progress).build(&imported.graph)?)?;

    let (source, mut row) = (table.state(source.as_str())?, vec![0; table.states().len()]);
    table.row(source, &mut row)?;
    let reached = row.iter().filter(|&&distance| distance != NO_PATH).count();
    eprintln!("\nthe source reaches {reached} of {} states", row.len());

    Ok(Export::new(&table, Format::Csv).sources([source]).write(io::stdout())?)
}
