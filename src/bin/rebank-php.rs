fn main() -> std::process::ExitCode {
    rebank_php::TOOL.main()
}
