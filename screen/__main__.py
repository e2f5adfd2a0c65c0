from screen.cli import main

main(prog_name="screen-slu")
