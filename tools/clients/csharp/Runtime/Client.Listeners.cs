using System;

namespace Tickbox
{
    // A listener may call anything of its client but Update. If one throws, Update finishes first and
    // then throws, since a listener that always failed would otherwise starve the connection.
    public sealed partial class Client
    {
        private readonly NoticeQueue notices = new NoticeQueue();
        private Exception thrown; // the first, by a listener in this Update

        /// <summary>After each join, once there is a state.</summary>
        public event Action<Welcome> Welcomed;

        public event Action<ClientStatus> StatusChanged;

        public event Action<PredictionLevel> PredictionChanged;

        /// <summary>The server has confirmed a later state.</summary>
        public event Action<View> StateChanged;

        /// <summary>What really happened, once.</summary>
        public event Action<GameEvent> EventConfirmed;

        /// <summary>What is foreseen, once. It is later confirmed or cancelled.</summary>
        public event Action<GameEvent> EventPredicted;

        public event Action<GameEvent> EventCancelled;

        /// <summary>The first news of each event, predicted or not: the time to play its sound.</summary>
        public event Action<GameEvent> Cue;

        public event Action<Ack> Acked;

        /// <summary>The room has reached the tick of an <see cref="Advance"/>, and this is its state.</summary>
        public event Action<View> Advanced;

        public event Action<Correction> Corrected;

        /// <summary>An error after which the client carries on.</summary>
        public event Action<TickboxException> Error;

        /// <summary>The client has closed for good, or could not join.</summary>
        public event Action<TickboxException> Closed;

        private void TellListeners()
        {
            for (string type; !core.IsDisposed && (type = notices.MoveNext(core)) != null;) Tell(type);
        }

        private void Call<T>(Action<T> listener, T news)
        {
            if (listener == null || core.IsDisposed) return;
            try
            {
                listener(news);
            }
            catch (Exception error)
            {
                thrown = thrown ?? error;
            }
        }

        // A frequent notice is parsed only if it has a listener.
        private void Tell(string type)
        {
            switch (type)
            {
                case "welcome":
                    OnWelcome(new Welcome(JsonText.Parse(notices.Line)));
                    break;
                case "status":
                    OnStatus(notices.Parse()["status"]);
                    break;
                case "prediction":
                    OnPrediction(notices.Parse()["level"]);
                    break;
                case "state":
                    Call(StateChanged, state);
                    break;
                case "event":
                    OnEvent(EventConfirmed, predicted: false);
                    break;
                case "predicted":
                    OnEvent(EventPredicted, predicted: true);
                    break;
                case "cancelled":
                    if (EventCancelled != null) Call(EventCancelled, new GameEvent(notices.Parse()["event"]));
                    break;
                case "ack":
                    if (Acked != null) Call(Acked, new Ack(notices.Parse()));
                    break;
                case "advanced":
                    Call(Advanced, state);
                    break;
                case "pong":
                    RoundTripMs = notices.Parse()["round_trip_ms"].AsDouble();
                    break;
                case "correction":
                    if (Corrected != null) Call(Corrected, new Correction(notices.Parse()));
                    break;
                case "error":
                    Call(Error, ErrorOf(notices.Parse()));
                    break;
                case "close":
                    OnClose(ErrorOf(notices.Parse()));
                    break;
            }
        }

        private void OnWelcome(Welcome welcome)
        {
            Welcome = welcome;
            if (!welcome.Resumed) inputs = welcome.Player == 0 ? null : new HeldInputs(welcome);
            Call(Welcomed, welcome);
        }

        private void OnStatus(JsonValue status)
        {
            if (status.Is("closed")) return; // the reason follows, and a listener will want it
            Status = status.Is("connected") ? ClientStatus.Connected
                : status.Is("reconnecting") ? ClientStatus.Reconnecting
                : ClientStatus.Connecting;
            Call(StatusChanged, Status);
        }

        private void OnClose(TickboxException reason)
        {
            CloseReason = reason;
            Status = ClientStatus.Closed;
            Call(StatusChanged, Status);
            Call(Closed, reason);
        }

        private void OnPrediction(JsonValue level)
        {
            Prediction = level.Is("controller") ? PredictionLevel.Controller
                : level.Is("own") ? PredictionLevel.Own
                : level.Is("world") ? PredictionLevel.World
                : PredictionLevel.None;
            Call(PredictionChanged, Prediction);
        }

        private void OnEvent(Action<GameEvent> listener, bool predicted)
        {
            if (listener == null && Cue == null) return;
            var gameEvent = new GameEvent(notices.Parse()["event"]);
            Call(listener, gameEvent);
            if (predicted || gameEvent.Predicted == 0) Call(Cue, gameEvent);
        }

        private TickboxException ErrorOf(JsonValue notice)
        {
            string code = notice["code"].AsString();
            string message = notice["message"].AsString();
            if (code != "unreachable") return new TickboxException(code, message);
            // The core knows neither the address nor what the socket said.
            Exception cause = connection.Failure;
            string detail = cause == null ? "" : ": " + cause.GetBaseException().Message;
            return new TickboxException(code, $"{message} at {address}{detail}", cause);
        }
    }
}
