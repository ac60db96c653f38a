//! A conform subject: Rust's `f64`. It has no exception flags, so run it with `--flags none`.

use std::io::{self, BufRead, BufReader, BufWriter, Write};

fn from_hex(hex: &str) -> f64 {
    f64::from_bits(u64::from_str_radix(hex, 16).expect("an operand of 64 bits"))
}

fn answer(operation: &str, context: &str, operands: &[&str]) -> Result<f64, &'static str> {
    if !context.split(' ').any(|pair| pair == "rounding=rnear_even") {
        return Err("Rust rounds only to nearest");
    }
    let x = |i: usize| from_hex(operands[i]);
    match operation {
        "f64_add" => Ok(x(0) + x(1)),
        "f64_sub" => Ok(x(0) - x(1)),
        "f64_mul" => Ok(x(0) * x(1)),
        "f64_div" => Ok(x(0) / x(1)),
        "f64_mulAdd" => Ok(x(0).mul_add(x(1), x(2))),
        "f64_sqrt" => Ok(x(0).sqrt()),
        _ => Err("this adapter has no such function"),
    }
}

fn main() -> io::Result<()> {
    let mut requests = BufReader::new(io::stdin().lock());
    let mut replies = BufWriter::new(io::stdout().lock());
    let mut line = String::new();

    while requests.read_line(&mut line)? > 0 {
        let fields: Vec<&str> = line.trim_end_matches('\n').split('\t').collect();
        match fields[0] {
            "conform" => writeln!(replies, "ready\tRust f64")?,
            number => match answer(fields[1], fields[2], &fields[3..]) {
                Ok(result) => writeln!(replies, "{number}\tok\t00\t{:016X}", result.to_bits())?,
                Err(reason) => writeln!(replies, "{number}\tunsupported\t{reason}")?,
            },
        }
        // Replies may wait in the buffer, but not while this program waits for a request.
        if !requests.buffer().contains(&b'\n') {
            replies.flush()?;
        }
        line.clear();
    }
    Ok(())
}
