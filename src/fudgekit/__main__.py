from fudgekit.cli import main

main(prog_name="fudge")
