// Loading makes many small allocations, and touches much fresh memory. The system's allocator is slower at both.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    spotflood::cli::run(std::env::args_os()).into()
}
