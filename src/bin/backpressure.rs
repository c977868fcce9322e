fn main() -> std::process::ExitCode {
    backpressure::dispatch(std::env::args_os().skip(1)).into()
}
