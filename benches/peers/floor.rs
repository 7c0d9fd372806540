//! The least that bulk look-ups can cost: it reads a file of queries without parsing it, and reads
//! one random byte of a table for each, on every core.
//!
//! Usage: `peer-floor TABLE FILE QUERIES`

#![allow(unsafe_code)]

use std::error::Error;
use std::fs::File;
use std::hint::black_box;
use std::io::{Read, Seek, SeekFrom};

/// The input that is read at once.
const CHUNK_BYTES: usize = 128 << 10;
/// How many reads ahead to prefetch.
const AHEAD: usize = 32;

fn prefetch(_byte: &u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch changes nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_byte).cast());
    }
}

fn read_at_random(table: &[u8], seed: u64, count: u64) {
    let (mut random, mut places, mut sum) = (seed, [0; AHEAD], 0u64);
    for read in 0..count as usize {
        random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let place = (((random >> 32) * table.len() as u64) >> 32) as usize;
        prefetch(&table[place]);
        sum += u64::from(table[std::mem::replace(&mut places[read % AHEAD], place)]);
    }
    black_box(sum);
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [table, input, queries] = &arguments[..] else { return Err("see the usage".into()) };
    // SAFETY: the benchmark does not change its tables.
    let table = unsafe { memmap2::Mmap::map(&File::open(table)?)? };
    let threads = std::thread::available_parallelism()?.get() as u64;
    let (bytes, queries) = (std::fs::metadata(input)?.len() / threads, queries.parse::<u64>()?);
    let share = |number: u64| -> std::io::Result<()> {
        let (mut file, mut chunk) = (File::open(input)?, vec![0; CHUNK_BYTES]);
        file.seek(SeekFrom::Start(number * bytes))?;
        let mut part = file.take(bytes);
        while part.read(black_box(&mut chunk))? > 0 {}
        read_at_random(&table, number, queries / threads);
        Ok(())
    };
    std::thread::scope(|scope| {
        let running: Vec<_> = (0..threads).map(|n| scope.spawn(move || share(n))).collect();
        running.into_iter().try_for_each(|thread| thread.join().expect("it does not panic"))
    })?;
    Ok(())
}
