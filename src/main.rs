fn main() -> std::process::ExitCode {
    spotflood::cli::main()
}
