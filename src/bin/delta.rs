fn main() -> std::process::ExitCode {
    delta::TOOL.main()
}
