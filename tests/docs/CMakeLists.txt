laneway_add_script_test(docs.each_link_resolves links.sh)
laneway_add_script_test(docs.the_reference_names_each_exported_function
    api.sh $<TARGET_FILE:laneway>)
if(LANEWAY_INSTALL AND LANEWAY_COMMAND)
    laneway_add_script_test(docs.each_block_of_code_builds blocks.sh)
    laneway_add_script_test(docs.each_option_is_documented options.sh)
endif()
