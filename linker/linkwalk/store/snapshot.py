REQUEST_TAG = "linkwalk_request"
