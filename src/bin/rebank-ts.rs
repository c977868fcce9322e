fn main() -> std::process::ExitCode {
    rebank_ts::TOOL.main()
}
