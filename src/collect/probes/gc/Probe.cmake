# Embeds sitecustomize.py in the command, as the string python_hook.
walltally_embed(tally_collect python_hook "${CMAKE_CURRENT_LIST_DIR}/sitecustomize.py")
