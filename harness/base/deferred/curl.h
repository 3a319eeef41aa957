/* What we call of libcurl. */
#pragma once

#include "base/deferred.h"

#include <curl/curl.h>

#undef curl_easy_getinfo
#undef curl_easy_setopt

#define curl_easy_cleanup DEFERRED(curl_easy_cleanup)
#define curl_easy_getinfo DEFERRED(curl_easy_getinfo)
#define curl_easy_init DEFERRED(curl_easy_init)
#define curl_easy_setopt DEFERRED(curl_easy_setopt)
#define curl_easy_strerror DEFERRED(curl_easy_strerror)
#define curl_global_cleanup DEFERRED(curl_global_cleanup)
#define curl_global_init DEFERRED(curl_global_init)
#define curl_multi_add_handle DEFERRED(curl_multi_add_handle)
#define curl_multi_cleanup DEFERRED(curl_multi_cleanup)
#define curl_multi_info_read DEFERRED(curl_multi_info_read)
#define curl_multi_init DEFERRED(curl_multi_init)
#define curl_multi_perform DEFERRED(curl_multi_perform)
#define curl_multi_poll DEFERRED(curl_multi_poll)
#define curl_multi_remove_handle DEFERRED(curl_multi_remove_handle)
#define curl_slist_append DEFERRED(curl_slist_append)
#define curl_slist_free_all DEFERRED(curl_slist_free_all)
