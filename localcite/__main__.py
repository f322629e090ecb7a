from localcite.cli import main

main(prog_name="localcite")
