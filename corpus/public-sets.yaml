# Public data sets that the reader can also be trained on, and what their labels are in ours. A label that is
# not listed is not used, mostly because it borders on an action. "a|b" means that the source does not say which.
topv2:
  credit: >-
    TOPv2 (CC BY-SA 4.0): Chen, Ghoshal, Mehdad, Zettlemoyer and Gupta, "Low-Resource Domain Adaptation for
    Compositional Task-Oriented Semantic Parsing", EMNLP 2020
  intents:
    task.add: CREATE_REMINDER
    task.done: DELETE_REMINDER
    task.edit: UPDATE_REMINDER UPDATE_REMINDER_TODO UPDATE_REMINDER_DATE_TIME
    task.list: GET_REMINDER GET_REMINDER_DATE_TIME GET_REMINDER_LOCATION GET_REMINDER_AMOUNT
    message.send: SEND_MESSAGE
    message.list: GET_MESSAGE
    none.facts: weather navigation event
    none.devices: music timer REACT_MESSAGE UNSUPPORTED_MESSAGING
  slots:
    task.add: {TODO: title, DATE_TIME: when, RECURRING_DATE_TIME: when, PERSON_REMINDED: who}
    task.done: {TODO: title, DATE_TIME: other, RECURRING_DATE_TIME: other, PERSON_REMINDED: who}
    task.list:
      {TODO: query, DATE_TIME: when, PERSON_REMINDED: who, METHOD_RETRIEVAL_REMINDER: "", AMOUNT: "", ORDINAL: ""}
    message.send: {RECIPIENT: to, GROUP: to, CONTENT_EXACT: body, RESOURCE: other, TYPE_CONTENT: other}
smcalflow:
  credit: >-
    SMCalFlow 2.0 (CC BY-SA 4.0): Semantic Machines, "Task-Oriented Dialogue as Dataflow Synthesis", TACL 2020
  intents:
    calendar.add: Yield/CreateCommitEventWrapper
    calendar.move|calendar.edit|calendar.rename: Yield/UpdateCommitEventWrapper
    calendar.cancel: Yield/DeleteCommitEventWrapper
    calendar.list: Yield/FindEventWrapperWithDefaults Yield/Event.start Yield/Event.location
massive:
  credit: >-
    MASSIVE 1.1 (CC BY 4.0): FitzGerald et al., 2022, whose English text is SLURP's (Bastianelli et al., 2020)
  intents:
    calendar.add|task.add: calendar_set
    calendar.list|task.list|calendar.free: calendar_query
    calendar.cancel|task.done: calendar_remove
    message.send|message.draft: email_sendemail
    message.list: email_query
    shopping.list|task.list: lists_query
    none.facts: >-
      weather_query qa_factoid news_query datetime_query datetime_convert qa_definition qa_stock qa_currency
      transport_query transport_traffic recommendation_events recommendation_locations recommendation_movies
    none.devices: >-
      play_music play_radio play_podcasts play_audiobook play_game music_query music_settings music_likeness
      iot_hue_lightoff iot_hue_lighton iot_hue_lightchange iot_hue_lightdim iot_hue_lightup iot_coffee iot_cleaning
      iot_wemo_off iot_wemo_on audio_volume_mute audio_volume_up audio_volume_down alarm_query social_post social_query
    none.bookings: transport_ticket transport_taxi takeaway_query
    none.chat: cooking_recipe general_joke qa_maths
clinc150:
  credit: >-
    CLINC150 (CC BY 3.0): Larson et al., "An Evaluation Dataset for Intent Classification and Out-of-Scope
    Prediction", EMNLP-IJCNLP 2019
  intents:
    calendar.list: calendar meeting_schedule
    calendar.add|calendar.cancel|calendar.move: calendar_update
    task.list: reminder todo_list
    task.add: reminder_update
    task.add|task.done: todo_list_update
    shopping.list: shopping_list
    purchase.order: order
    message.send: text
    spending.list: spending_history
    thanks: thank_you
    help: what_can_i_ask_you
    none: oos
    none.facts: >-
      weather traffic directions distance exchange_rate definition fun_fact time timezone flight_status how_busy
      restaurant_reviews restaurant_suggestion plug_type international_visa travel_alert travel_suggestion calories
      nutrition_info food_last carry_on mpg gas tire_pressure
    none.devices: >-
      play_music update_playlist what_song next_song smart_home timer make_call find_phone change_volume sync_device
      share_location
    none.money: >-
      balance transfer pay_bill freeze_account routing interest_rate report_fraud credit_score apr taxes credit_limit
      card_declined new_card report_lost_card redeem_rewards min_payment direct_deposit order_checks
    none.bookings: >-
      book_flight book_hotel car_rental restaurant_reservation accept_reservations uber lost_luggage order_status
    none.chat: >-
      tell_joke spelling calculator translate flip_coin roll_dice recipe cook_time ingredient_substitution
      measurement_conversion meaning_of_life jump_start tire_change oil_change_how how_old_are_you do_you_have_pets
