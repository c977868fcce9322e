fn main() -> std::process::ExitCode {
    backoff::TOOL.main()
}
